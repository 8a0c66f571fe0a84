#include <fmt/core.h>

#include "cli/attempts.h"
#include "cli/console.h"
#include "cli/service/serving.h"
#include "cli/session.h"
#include "fleet/models.h"
#include "fleet/names.h"
#include "report/text_table.h"
#include "service/agent/sender.h"
#include "service/server/server.h"

namespace telltale {
namespace {

ServerJob server_job(const Arguments& arguments) {
  return {arguments.duration_s.value_or(HUGE_VAL), arguments.service.drain};
}

}  // namespace

int run_deploy(const Arguments& arguments) {
  if (arguments.files.empty() != arguments.service.builtin)
    throw Error("deploy takes a model, or --builtin", "for example: telltale deploy host.model");
  const Settings settings = fleet_settings_of(arguments, nullptr);
  const std::string path = arguments.files.empty() ? "" : arguments.files[0];
  const std::string bytes = model_bytes(path);
  const auto named = named_model(bytes, path);
  if (named->model.plan.windowing.whole_run())
    print_warning("this model judges whole runs: workers take it, and watchers refuse it");
  fleet::Link link(settings.fleet.access, host_name(settings));
  fleet::deploy_model(link, settings.fleet.group, bytes);
  print_result(arguments.json ? json_line({{"model", named->id}, {"group", settings.fleet.group}})
                              : fmt::format("model {} is deployed to the group {}\n", named->id,
                                            settings.fleet.group));
  return kExitFine;
}

int run_send(const Arguments& arguments) {
  const bool sends_files = !arguments.files.empty();
  if (sends_files || arguments.service.config.empty()) require_files_or_target("send", arguments);
  const auto settings = [&] {
    Settings read = fleet_settings_of(arguments, nullptr);
    if (!sends_files) target_in(read);
    if (sends_files) read = {.host = read.host, .state = read.state, .fleet = read.fleet};
    return read;
  };
  return serve(arguments, {}, settings, [&](Service& service) {
    Attempts attempt;
    if (sends_files) {
      service.ready("sending files");
      for (const std::string& path : arguments.files) attempt([&] { send_file(service, path); });
    } else {
      send_live(service, {.duration_s = arguments.duration_s.value_or(HUGE_VAL)},
                {.sample_hz = live::kUsualSampleHz,
                 .events = arguments.events,
                 .interval_s = arguments.interval_ms / 1e3},
                arguments.service.piece_s);
    }
    const fleet::Uplink::Status status = service.teller().empty_spool();
    print_result(arguments.json
                     ? json_line({{"sent", status.sent}, {"spooled", status.spool.parcels}})
                     : fmt::format("sent {}\n", counted(status.sent, "message")));
    return attempt.exit_code(status.spool.parcels == 0 ? kExitFine : kExitError);
  });
}

int run_work(const Arguments& arguments) {
  return serve(
      arguments, {.models = Role::Models::kAny, .is_agent = false},
      [&] { return fleet_settings_of(arguments, "line"); },
      [&](Service& service) {
        work(service, server_job(arguments));
        return kExitFine;
      });
}

int run_collect(const Arguments& arguments) {
  fleet::check_token(arguments.service.name, "collector");
  return serve(
      arguments, {.is_agent = false, .is_live = false, .resumes = true},
      [&] { return fleet_settings_of(arguments, "line"); },
      [&](Service& service) {
        collect(service, server_job(arguments), arguments.service.name);
        return kExitFine;
      });
}

}  // namespace telltale
