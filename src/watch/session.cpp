#include "watch/session.h"

#include <fmt/core.h>

namespace telltale {

std::string name_of(const Target& target) {
  if (target.kind == Target::Kind::kCommand) return target.argv[0];
  if (target.kind == Target::Kind::kProcess) return fmt::format("pid {}", target.pid);
  return target.kind == Target::Kind::kAllCpus ? "all CPUs" : target.path;
}

const Target& prepared(const Target& target, const SessionOptions& options) {
  if (!options.record.empty()) OutputFile::check(options.record);
  catch_stop_signals();
  return target;
}

Session::Session(const Target& target, const SensorOptions& sensing, SessionOptions options)
    : options_(std::move(options)),
      run_(name_of(target)),
      source_(prepared(target, options_), sensing),
      second_stage_(source_.sensor()),
      recorder_(options_.record, header(), run_, options_.on_record_failure),
      stopper_(options_.duration_s, source_.sensor().command_pid() != 0,
               [this](int signal) { source_.sensor().signal_command(signal); }) {}

std::function<void(int32_t, bool)> Session::steering() {
  return [this](int32_t pid, bool suspicious) { second_stage_.suspect(pid, suspicious); };
}

bool Session::poll(const Consume& consume) {
  const bool goes_on = source_.poll(second_stage_.steer(), events_);
  for (const live::Event& event : events_) {
    recorder_.write(event);
    consume(event);
  }
  recorder_.flush();
  for (const auto& [pid, sight] : source_.hardly_seen())
    second_stage_.note_hardly_seen(pid, sight == Visibility::Sight::kPoor);
  for (const auto& [pid, starved] : source_.starved()) second_stage_.note_starved(pid, starved);
  return stopper_.goes_on(live::seconds(now_ns())) && goes_on;
}

void Session::end(const Consume& consume) {
  const live::Event last = source_.end();
  recorder_.write(last);
  consume(last);
  stopper_.check_exit(exit_status(), options_.warn);
}

void Session::run_to_end(const Consume& consume) {
  while (poll(consume)) continue;
  end(consume);
}

}  // namespace telltale
