#include <algorithm>

#include "base/error.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/service/serving.h"
#include "cli/session.h"
#include "service/agent/agent.h"
#include "service/agent/live_view.h"
#include "service/outputs/places.h"

namespace telltale {
namespace {

std::shared_ptr<const live::Log> log_to_replay(const Arguments& arguments) {
  auto log = read_input(arguments.replay, arguments).runs[0].columns().live_log;
  if (log) return log;
  throw Error(arguments.replay + ": not a recording that Telltale made",
              "judge it with: telltale scan");
}

bool shows_view(const Arguments& arguments, const Settings& settings) {
  const auto is_for_a_program = [](const OutputSettings& output) {
    return output.place == kStandardOutput && !output.format->is_for_people;
  };
  return arguments.service.has_view && LiveView::is_possible() &&
         std::ranges::none_of(settings.outputs, is_for_a_program);
}

}  // namespace

int run_watch(const Arguments& arguments) {
  Arguments with_model = arguments;
  if (!arguments.service.config.empty()) with_model.model = settings_of(arguments, nullptr).model;
  if (arguments.bpf.empty() && wants_monitor(with_model)) return watch_monitor_command(with_model);
  if (!arguments.files.empty())
    throw Error(arguments.files[0] + ": not a capture",
                "watch a command after --, or a recording with --replay");
  const bool replays = !arguments.replay.empty();
  if (replays && (has_target(arguments) || !arguments.output.empty()))
    throw Error("--replay takes no target, and records nothing");

  const auto settings = [&] {
    Settings read = settings_of(arguments, "text");
    if (!replays) target_in(read);
    return read;
  };
  const Role role{.models = arguments.bpf.empty() ? Role::Models::kWindowed : Role::Models::kAny,
                  .is_live = !replays};
  return serve(arguments, role, settings, [&](Service& service) {
    const WatchJob job{arguments.output, arguments.duration_s.value_or(HUGE_VAL),
                       shows_view(arguments, service.settings())};
    const Finding verdict =
        replays ? watch_replay(service, job, *log_to_replay(arguments), arguments.service.speed)
        : arguments.bpf.empty() ? watch_live(service, job)
                                : watch_in_kernel(service, job, arguments.bpf);
    return end_watch(service, verdict.verdict, verdict.blindness);
  });
}

}  // namespace telltale
