#include "cli/session.h"

#include <fmt/core.h>

#include <csignal>

#include "base/error.h"
#include "base/output_file.h"
#include "cli/console.h"
#include "watch/sensing.h"

namespace telltale {
namespace {

/// How long a command gets to end by itself after it is asked to.
constexpr double kGraceS = 3;

volatile std::sig_atomic_t stop_signal = 0;

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { stop_signal = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // As under nohup.
  }
}

int count_targets(const Arguments& arguments) {
  return !arguments.command.empty() + (arguments.pid > 0) + !arguments.cgroup.empty() +
         arguments.all_cpus;
}

Target prepare_target(const Arguments& arguments) {
  const int chosen = count_targets(arguments);
  if (chosen != 1) {
    throw Error(chosen == 0 ? "nothing to measure" : "more than one thing to measure",
                "give one of: -- COMMAND, -p PID, --cgroup PATH, -a");
  }
  if (!arguments.output.empty()) OutputFile::check(arguments.output);
  catch_stop_signals();
  if (!arguments.command.empty()) return Target::command(arguments.command);
  if (arguments.pid > 0) return Target::process(arguments.pid);
  return arguments.all_cpus ? Target::all_cpus() : Target::cgroup(arguments.cgroup);
}

SensorOptions with_flags(SensorOptions options, const Arguments& arguments) {
  options.sample_hz = arguments.sample_hz.value_or(options.sample_hz);
  options.user_only = arguments.user_only;
  return options;
}

WatchOptions steering(Session& session, WatchOptions options) {
  options.on_suspicion = [&session](int32_t pid, bool suspicious) {
    session.second_stage().suspect(pid, suspicious);
  };
  return options;
}

}  // namespace

void require_files_or_target(const std::string& verb, const Arguments& arguments) {
  if (has_target(arguments) == !arguments.files.empty()) {
    throw Error(verb + " takes either files or something to measure",
                fmt::format("for example: telltale {} -- make", verb));
  }
  if (!arguments.files.empty() && !arguments.output.empty())
    throw Error("--record needs something to measure");
}

bool has_target(const Arguments& arguments) { return count_targets(arguments) > 0; }

std::string target_name(const Arguments& arguments) {
  if (!arguments.command.empty()) return arguments.command[0];
  if (arguments.pid > 0) return fmt::format("pid {}", arguments.pid);
  return arguments.all_cpus ? "all CPUs" : arguments.cgroup;
}

Session::Session(const Arguments& arguments, SensorOptions options)
    : duration_s_(arguments.duration_s.value_or(HUGE_VAL)),
      source_(prepare_target(arguments), with_flags(std::move(options), arguments)),
      second_stage_(source_.sensor()) {
  if (!arguments.output.empty())
    writer_.emplace(arguments.output, header(), target_name(arguments));
}

void Session::run(const std::function<void(const live::Event&)>& consume) {
  const auto pass_on = [&](const live::Event& event) {
    if (writer_) writer_->write(event);
    consume(event);
  };
  Sensor& sensor = source_.sensor();
  std::vector<live::Event> events;
  double give_up_s = HUGE_VAL;
  for (bool goes_on = true; goes_on;) {
    goes_on = source_.poll(second_stage_.steer(), events);
    for (const live::Event& event : events) pass_on(event);
    if (writer_) writer_->flush();
    for (const auto& [pid, sight] : source_.hardly_seen()) {
      second_stage_.note_hardly_seen(pid, sight == Visibility::Sight::kPoor);
    }
    for (const auto& [pid, starved] : source_.starved()) second_stage_.note_starved(pid, starved);

    const double now_s = live::seconds(source_.end().time_ns);
    if (give_up_s == HUGE_VAL && (stop_signal != 0 || now_s >= duration_s_)) {
      sensor.signal_command(stop_signal != 0 ? stop_signal : SIGTERM);
      give_up_s = now_s + (sensor.command_pid() != 0 ? kGraceS : 0);
    }
    goes_on = goes_on && now_s < give_up_s;
  }
  pass_on(source_.end());
  if (const int status = exit_status().value_or(0); status != 0 && give_up_s == HUGE_VAL) {
    print_warning(fmt::format("the command ended with status {}", status));
  }
}

Finding watch_target(const Model& model, const Arguments& arguments, WatchOptions options) {
  require_windows(model);
  Session session(arguments, sensor_options_for(model));
  options.run = target_name(arguments);
  Watcher watcher(model, session.header(), steering(session, std::move(options)));
  session.run([&](const live::Event& event) { watcher.add(event); });
  return watcher.finish();
}

std::shared_ptr<const live::Log> log_target(const Model& model, const Arguments& arguments) {
  Session session(arguments, sensor_options_for(model));
  auto log = std::make_shared<live::Log>(live::Log{target_name(arguments), session.header()});
  std::optional<Watcher> watcher;
  if (!model.plan.windowing.whole_run() &&
      (model.second_stage || pace_of(model) == live::Pace::kSampleGroups)) {
    watcher.emplace(model, session.header(), steering(session, {}));
  }
  session.run([&](const live::Event& event) {
    log->events.push_back(event);
    if (watcher) watcher->add(event);
  });
  return log;
}

}  // namespace telltale
