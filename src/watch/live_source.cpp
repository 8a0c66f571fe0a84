#include "watch/live_source.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "code/code_map.h"
#include "watch/socket_calls.h"

namespace telltale {
namespace {

std::vector<live::EventName> names_of(const std::vector<CountedEvent>& events) {
  std::vector<live::EventName> names;
  names.reserve(events.size());
  for (const CountedEvent& event : events) names.push_back({event.name, event.unit});
  return names;
}

SensorOptions with_registers(SensorOptions options) {
  options.registers = options.stack = true;
  return options;
}

const char* name_of(Trouble::Kind kind) {
  switch (kind) {
    case Trouble::Kind::kLost:
      return "lost";
    case Trouble::Kind::kThrottled:
      return "throttled";
    case Trouble::Kind::kRateLowered:
      return "rate-lowered";
    case Trouble::Kind::kCpuChange:
      return "cpu-change";
    default:
      return "blind";
  }
}

}  // namespace

LiveSource::LiveSource(const Target& target, const SensorOptions& options)
    : code_(std::make_unique<CodeMap>()),
      sensor_(target, with_registers(options)),
      header_{{kMixChannels.begin(), kMixChannels.end()},
              names_of(sensor_.sample_events()),
              names_of(sensor_.events()),
              sensor_.sample_hz(),
              sensor_.sees_kernel(),
              {},
              sensor_.start_ns()},
      traces_throughout_(options.sample_hz >= live::kLeastTraceHz) {
  set_origin(header_);
  if (options.registers) header_.registers.assign(register_names().begin(), register_names().end());
}

LiveSource::~LiveSource() = default;

int64_t LiveSource::since_start(int64_t time_ns) const {
  return std::max<int64_t>(0, time_ns - sensor_.start_ns());
}

live::End LiveSource::end() const {
  return {since_start(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count())};
}

bool LiveSource::poll(std::chrono::milliseconds wait, std::vector<live::Event>& events) {
  events.clear();
  observations_.clear();
  const bool goes_on = sensor_.poll(wait, observations_);
  for (const Observation& observation : observations_) {
    std::visit([&](const auto& seen) { take(seen, events); }, observation);
  }
  forget_the_dead(events);
  check_visibility(events);
  tell_time(events);
  if (const auto clock = calendar_.check(header_, end().time_ns)) events.emplace_back(*clock);
  return goes_on;
}

void LiveSource::take(const TimerSample& sample, std::vector<live::Event>& events) {
  const int64_t time_ns = since_start(sample.time_ns);
  Process& process = processes_[sample.pid];
  process.visibility.add_sample(sample.period_ns);
  process.starvation.add_sample();
  if (!std::exchange(process.introduced, true)) {
    ProcessInfo info = describe_process(sample.pid);
    events.emplace_back(
        live::Process{time_ns,
                      {process.name, sample.pid, -1,
                       process.executable.empty() ? info.executable : process.executable,
                       info.container, info.cgroup}});
  }
  live::Tick tick{
      .time_ns = time_ns,
      .pid = sample.pid,
      .tid = sample.tid,
      .cpu = sample.cpu,
      .period_ns = sample.period_ns,
      .in_kernel = sample.in_kernel,
      .counts = {sample.counts.begin(), sample.counts.begin() + header_.sample_events.size()}};
  if (!header_.registers.empty() && (sample.dense || traces_throughout_))
    tick.registers = sample.registers;
  add_code(sample, process.descriptors, tick);
  events.emplace_back(std::move(tick));
}

void LiveSource::add_code(const TimerSample& sample, Descriptors& descriptors, live::Tick& tick) {
  const std::shared_ptr<const CodeSite> site = code_->site_at(sample.pid, sample.address);
  const auto find_caller = [&] {
    const std::optional<uint64_t> address = return_address_in(sample, site->call.caller);
    const auto caller = address ? code_->site_at(sample.pid, *address) : nullptr;
    return caller && caller->decoded ? caller : nullptr;
  };
  auto caller = site->call.made == SystemCall::kPassedIn ? find_caller() : nullptr;
  tick.call = socket_call_of(caller ? caller->call.passed : site->call.made, sample, descriptors);
  if (tick.call.is_request()) {
    if (!caller) caller = find_caller();
    if (caller) tick.caller = codes_.of(caller, Codes::Role::kReturnedTo);
  }
  const bool is_harmless_send =
      site->mix[mix_channel("code.syscall.send")] > 0 && !tick.call.is_request();
  tick.code =
      codes_.of(site, is_harmless_send ? Codes::Role::kHarmlessSend : Codes::Role::kSampled);
}

void LiveSource::take(const Mapping& mapping, std::vector<live::Event>& /*events*/) {
  code_->map(mapping.pid, mapping.start, mapping.length, mapping.file_offset, mapping.path,
             mapping.inode, mapping.writable);
  // The kernel maps a program before its libraries, and the process may be gone when we ask.
  std::string& executable = processes_[mapping.pid].executable;
  if (executable.empty() && mapping.path.starts_with('/')) executable = mapping.path;
}

void LiveSource::take(const Fork& fork, std::vector<live::Event>& events) {
  forget(fork.pid, fork.time_ns, events);
  code_->fork(fork.pid, fork.parent_pid);
  if (const auto parent = processes_.find(fork.parent_pid); parent != processes_.end()) {
    processes_[fork.pid] = Process{parent->second.name, parent->second.executable};
  }
}

void LiveSource::take(const Exec& exec, std::vector<live::Event>& events) {
  forget(exec.pid, exec.time_ns, events);
  code_->exec(exec.pid);
  processes_[exec.pid].name = exec.name;
}

void LiveSource::take(const Exit& exit, std::vector<live::Event>& events) {
  forget(exit.pid, exit.time_ns, events);
  code_->exit(exit.pid);
}

void LiveSource::take(const Counts& counts, std::vector<live::Event>& events) {
  events.emplace_back(live::Counts{since_start(counts.time_ns), counts.values});
}

void LiveSource::take(const Trouble& trouble, std::vector<live::Event>& events) {
  exits_may_be_lost_ |= trouble.kind == Trouble::Kind::kLost;
  events.emplace_back(live::Trouble{since_start(trouble.time_ns), name_of(trouble.kind),
                                    trouble.count, trouble.message, trouble.hint, trouble.event});
}

void LiveSource::forget(pid_t pid, int64_t time_ns, std::vector<live::Event>& events) {
  const auto process = processes_.extract(pid);
  if (process && process.mapped().starvation.is_unfed()) starved_.emplace_back(pid, false);
  if (process && process.mapped().introduced)
    events.emplace_back(live::Exit{since_start(time_ns), pid});
}

void LiveSource::check_visibility(std::vector<live::Event>& events) {
  constexpr int64_t kCheckEveryNs = 35'000'000;
  if (header_.sample_hz == 0) return;
  const int64_t now_ns = end().time_ns;
  if (now_ns - visibility_checked_ns_ < kCheckEveryNs * std::ssize(processes_) / 16 + kCheckEveryNs)
    return;
  visibility_checked_ns_ = now_ns;
  for (auto& [pid, process] : processes_) {
    if (const auto starved = process.starvation.check(pid, now_ns))
      starved_.emplace_back(pid, *starved);
    if (header_.sees_kernel) continue;
    const Visibility::Sight sight = process.visibility.check(pid);
    if (sight != Visibility::Sight::kClear) hardly_seen_.emplace_back(pid, sight);
    if (sight != Visibility::Sight::kNone) continue;
    events.emplace_back(
        live::Trouble{now_ns, "blind", 0,
                      fmt::format("{} ({}) runs almost only in the kernel, which is not sampled",
                                  process.name, pid),
                      "sample kernel mode too: run as root, or with CAP_PERFMON"});
  }
}

/// An alarm that waits for a trace must be told even if its process has gone to sleep.
void LiveSource::tell_time(std::vector<live::Event>& events) {
  constexpr int64_t kTellEveryNs = 250'000'000;
  if (header_.registers.empty() || !header_.events.empty() || traces_throughout_) return;
  if (const int64_t now_ns = end().time_ns; now_ns - time_told_ns_ >= kTellEveryNs)
    events.emplace_back(live::Counts{time_told_ns_ = now_ns});
}

std::vector<std::pair<pid_t, Visibility::Sight>> LiveSource::hardly_seen() {
  return std::exchange(hardly_seen_, {});
}

/// A process is dropped one poll after it is found gone, when its last samples have come.
void LiveSource::forget_the_dead(std::vector<live::Event>& events) {
  for (const pid_t pid : std::exchange(presumed_dead_, {})) {
    take(Exit{sensor_.start_ns() + end().time_ns, pid}, events);
  }
  if (!std::exchange(exits_may_be_lost_, false)) return;
  for (const auto& [pid, process] : processes_) {
    if (getpgid(pid) < 0 && errno == ESRCH) presumed_dead_.push_back(pid);
  }
}

}  // namespace telltale
