#include "cli/service/serving.h"

#include <algorithm>
#include <filesystem>

#include "base/clock.h"
#include "cli/console.h"
#include "cli/session.h"
#include "fleet/names.h"
#include "report/text_table.h"
#include "service/outputs/places.h"
#include "service/settings_file.h"

namespace telltale {
namespace {

void overrule(std::string& setting, const std::string& flag) {
  if (!flag.empty()) setting = flag;
}

std::string whole_path(const std::string& path) {
  return path.empty() ? "" : std::filesystem::absolute(path).lexically_normal().string();
}

void choose_outputs(const Arguments& arguments, const char* usual_format,
                    std::vector<OutputSettings>& outputs) {
  if (!arguments.service.outputs.empty()) outputs.clear();
  for (const std::string_view flag : arguments.service.outputs) {
    const size_t colon = flag.find(':');
    outputs.push_back(
        output_named(flag.substr(0, colon), colon == flag.npos ? "" : flag.substr(colon + 1), "."));
  }
  if (usual_format == nullptr) return;
  if (arguments.json) {
    std::erase_if(outputs, [](const OutputSettings& output) {
      return output.place == kStandardOutput && output.format->is_for_people;
    });
  }
  if (outputs.empty() || (arguments.json && std::ranges::count(outputs, kStandardOutput,
                                                               &OutputSettings::place) == 0)) {
    outputs.push_back(output_named(arguments.json ? "jsonl" : usual_format, "", ""));
  }
}

int check_only(const Arguments& arguments, const Role& role, Setup setup) {
  const Settings& settings = setup.settings;
  if (role.models != Role::Models::kNone) setup.model = model_at(settings.model);
  check_setup(setup, role);
  for (const ExceptionRule& exception : settings.exceptions) {
    if (exception.has_expired(unix_now_ns())) print_warning(exception.expiry_note());
  }
  const std::string name = settings.file.empty() ? "the settings" : settings.file;
  print_result(arguments.json ? json_line({{"settings", name}, {"valid", true}})
                              : printable(name) + ": fine\n");
  return kExitFine;
}

}  // namespace

Settings settings_of(const Arguments& arguments, const char* usual_format) {
  const ServiceArguments& flags = arguments.service;
  Settings settings = flags.config.empty() ? Settings() : read_settings(flags.config);
  overrule(settings.model, arguments.model);
  overrule(settings.host, flags.host);
  overrule(settings.state, whole_path(flags.state));
  overrule(settings.keep.folder, whole_path(flags.keep));
  settings.reasons = arguments.reasons.value_or(settings.reasons);
  if (has_target(arguments)) settings.target = target_of(arguments);
  if (arguments.sample_hz) settings.sample_hz = arguments.sample_hz;
  settings.user_only |= arguments.user_only;
  if (!flags.metrics.empty()) settings.metrics = listen_address(flags.metrics);
  choose_outputs(arguments, usual_format, settings.outputs);

  std::ranges::for_each(flags.servers, check_server);
  if (!flags.servers.empty()) settings.fleet.access.servers = flags.servers;
  overrule(settings.fleet.group, flags.group);
  fleet::check_token(settings.fleet.group, "group");
  settings.fleet.takes_models &= arguments.model.empty();
  return settings;
}

Settings fleet_settings_of(const Arguments& arguments, const char* usual_format) {
  Settings settings = settings_of(arguments, usual_format);
  if (settings.fleet.is_used()) return settings;
  throw Error("no server is named", "give --server nats://HOST, or --config with [fleet] servers");
}

int serve(const Arguments& arguments, const Role& role, const std::function<Settings()>& settings,
          const std::function<int(Service&)>& job) {
  if (arguments.service.check) return check_only(arguments, role, {settings()});
  Service service(role, arguments.service.config, settings);
  int code = kExitError;
  try {
    code = job(service);
  } catch (...) {
    service.teller().finish();  // What was found before the failure still goes out.
    throw;
  }
  return service.teller().finish() ? code : kExitError;
}

int end_watch(Service& service, Verdict verdict, const Blindness& doubt) {
  if (verdict == Verdict::kMalicious) return kExitMalicious;
  service.teller().note(doubt.reason.empty() ? "nothing malicious was seen"
                                             : "nothing malicious was seen, but " + doubt.reason);
  return verdict == Verdict::kUnknown ? kExitUnknown : kExitFine;
}

}  // namespace telltale
