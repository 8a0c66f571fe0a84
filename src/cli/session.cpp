#include "cli/session.h"

#include <fmt/core.h>

#include <csignal>

#include "base/error.h"
#include "base/output_file.h"
#include "cli/console.h"
#include "watch/kernel_source.h"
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

/// Ends a measurement when its time is up or a signal says so.
class Stopper {
 public:
  Stopper(double duration_s, bool has_command, std::function<void(int)> signal_command)
      : duration_s_(duration_s),
        grace_s_(has_command ? kGraceS : 0),
        signal_command_(std::move(signal_command)) {}

  bool goes_on(double now_s) {
    if (give_up_s_ == HUGE_VAL && (stop_signal != 0 || now_s >= duration_s_)) {
      signal_command_(stop_signal != 0 ? stop_signal : SIGTERM);
      give_up_s_ = now_s + grace_s_;
    }
    return now_s < give_up_s_;
  }

  /// Warns of a command that failed by itself.
  void note_exit(std::optional<int> status) const {
    if (status.value_or(0) != 0 && give_up_s_ == HUGE_VAL)
      print_warning(fmt::format("the command ended with status {}", *status));
  }

 private:
  double duration_s_;
  double grace_s_;
  std::function<void(int)> signal_command_;
  double give_up_s_ = HUGE_VAL;
};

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
  Stopper stopper(duration_s_, sensor.command_pid() != 0,
                  [&](int signal) { sensor.signal_command(signal); });
  for (bool goes_on = true; goes_on;) {
    goes_on = source_.poll(second_stage_.steer(), events);
    for (const live::Event& event : events) pass_on(event);
    if (writer_) writer_->flush();
    for (const auto& [pid, sight] : source_.hardly_seen()) {
      second_stage_.note_hardly_seen(pid, sight == Visibility::Sight::kPoor);
    }
    for (const auto& [pid, starved] : source_.starved()) second_stage_.note_starved(pid, starved);

    goes_on &= stopper.goes_on(live::seconds(source_.end().time_ns));
  }
  pass_on(source_.end());
  stopper.note_exit(exit_status());
}

Finding watch_target(const Model& model, const Arguments& arguments, WatchOptions options) {
  require_windows(model);
  Session session(arguments, sensor_options_for(model));
  options.run = target_name(arguments);
  Watcher watcher(model, session.header(), steering(session, std::move(options)));
  session.run([&](const live::Event& event) { watcher.add(event); });
  return watcher.finish();
}

Finding watch_in_kernel(Model model, const Arguments& arguments, WatchOptions options) {
  if (model.plan.windowing.whole_run()) {
    throw Error("this model judges whole runs, so it cannot watch",
                "train it with --for export, on recordings that have intervals");
  }
  KernelSource source(model, arguments.bpf, prepare_target(arguments), arguments.user_only);
  options.run = target_name(arguments);
  std::optional<LiveWriter> writer;
  if (!arguments.output.empty()) writer.emplace(arguments.output, source.header(), options.run);
  // The watcher takes the kernel's word for each window, and adds the reasons.
  double log_odds = kMissing;
  model.integer_log_odds = [&](const Frame&) { return std::vector{log_odds}; };
  Watcher watcher(model, source.header(), std::move(options));

  sensors::Command* command = source.command();
  Stopper stopper(arguments.duration_s.value_or(HUGE_VAL), command != nullptr, [&](int signal) {
    if (command != nullptr) command->signal(signal);
  });
  std::vector<ScoredEvent> events;
  for (bool goes_on = true; goes_on;) {
    goes_on = source.poll(events);
    goes_on &= stopper.goes_on(live::seconds(source.now_ns()));
    if (!goes_on) events.push_back({live::End{source.now_ns()}});
    for (const ScoredEvent& scored : events) {
      if (writer) writer->write(scored.event);
      log_odds = scored.log_odds;
      watcher.add(scored.event);
    }
    if (writer) writer->flush();
  }
  if (command != nullptr) stopper.note_exit(command->exit_status());
  const std::string cost = source.cost();
  if (!cost.empty()) print_note(cost);
  Finding verdict = watcher.finish();
  if (cost.empty() && verdict.verdict == Verdict::kBenign)
    return {.run = verdict.run, .blindness = {"no window was judged", "watch for longer"}};
  return verdict;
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
