#include "cli/session.h"

#include <fmt/core.h>

#include "base/error.h"
#include "cli/console.h"
#include "watch/sensing.h"

namespace telltale {
namespace {

int count_targets(const Arguments& arguments) {
  return !arguments.command.empty() + (arguments.pid > 0) + !arguments.cgroup.empty() +
         arguments.all_cpus;
}

}  // namespace

bool has_target(const Arguments& arguments) { return count_targets(arguments) > 0; }

Target target_of(const Arguments& arguments) {
  if (const int chosen = count_targets(arguments); chosen != 1) {
    throw Error(chosen == 0 ? "nothing to measure" : "more than one thing to measure",
                "give one of: -- COMMAND, -p PID, --cgroup PATH, -a");
  }
  if (!arguments.command.empty()) return Target::command(arguments.command);
  if (arguments.pid > 0) return Target::process(arguments.pid);
  return arguments.all_cpus ? Target::all_cpus() : Target::cgroup(arguments.cgroup);
}

std::string target_name(const Arguments& arguments) { return name_of(target_of(arguments)); }

void require_files_or_target(const std::string& verb, const Arguments& arguments) {
  if (has_target(arguments) == !arguments.files.empty()) {
    throw Error(verb + " takes either files or something to measure",
                fmt::format("for example: telltale {} -- make", verb));
  }
  if (!arguments.files.empty() && !arguments.output.empty())
    throw Error("--record needs something to measure");
}

Session open_session(const Arguments& arguments, SensorOptions options) {
  options.sample_hz = arguments.sample_hz.value_or(options.sample_hz);
  options.user_only = arguments.user_only;
  return {target_of(arguments),
          options,
          {arguments.output, arguments.duration_s.value_or(HUGE_VAL),
           [](const std::string& text) { print_warning(text); }}};
}

Finding watch_target(const Model& model, const Arguments& arguments, WatchOptions options) {
  require_windows(model);
  Session session = open_session(arguments, sensor_options_for(model));
  options.run = session.run();
  options.on_suspicion = session.steering();
  Watcher watcher(model, session.header(), std::move(options));
  session.run_to_end([&](const live::Event& event) { watcher.add(event); });
  return watcher.finish();
}

std::shared_ptr<const live::Log> log_target(const Model& model, const Arguments& arguments) {
  Session session = open_session(arguments, sensor_options_for(model));
  auto log = std::make_shared<live::Log>(live::Log{session.run(), session.header()});
  std::optional<Watcher> watcher;
  if (!model.plan.windowing.whole_run() && (model.second_stage || judges_processes(model))) {
    watcher.emplace(model, session.header(), WatchOptions{.on_suspicion = session.steering()});
  }
  session.run_to_end([&](const live::Event& event) {
    log->events.push_back(event);
    if (watcher) watcher->add(event);
  });
  return log;
}

}  // namespace telltale
