#include "sensors/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "sensors/kernel/host.h"
#include "sensors/sampling/rate.h"

namespace telltale::sensors {
namespace {

constexpr int64_t kCheckEveryNs = kSecondNs;
/// A ring that was quiet is very unlikely to fill within this time.
constexpr int64_t kShortWaitNs = kSecondNs / 10;

std::vector<CountedEvent> describe(const std::vector<Event>& events) {
  std::vector<CountedEvent> described;
  described.reserve(events.size());
  for (const Event& event : events) described.push_back({event.name, event.is_clock() ? "ms" : ""});
  return described;
}

}  // namespace

Session::Session(const Target& target, const SensorOptions& options, Kernel& kernel)
    : kernel_(kernel),
      sees_kernel_(!options.user_only && may_see_kernel(kernel)),
      sample_hz_(allowed_sample_hz(kernel, options.sample_hz, notices_)),
      interval_ns_(std::llround(options.interval_s * kSecondNs)),
      first_cpus_(online_cpus(kernel)),
      events_(find_events(kernel, options.events, !sees_kernel_)),
      subject_(kernel, target, options.command_output_to_stderr),
      timers_(kernel, plan_timers(options), first_cpus_.size()),
      counters_(kernel, events_),
      sampler_(kernel, timers_, subject_.follows_tasks()),
      coverage_(kernel, subject_, timers_, counters_),
      event_names_(describe(events_)),
      sample_event_names_(describe(timers_.plan().events)) {
  // Running tasks are measured from the first event on, but a command only from its release.
  start_ns_ = kernel.now_ns();
  coverage_.attach(first_cpus_, notices_);
  counters_.report_uncounted(notices_);
  if (Command* command = subject_.command()) {
    start_ns_ = kernel.now_ns();
    command->release();
  }
  if (!events_.empty()) next_counts_ns_ = start_ns_ + interval_ns_;
  next_check_ns_ = start_ns_ + kCheckEveryNs;
}

TimerPlan Session::plan_timers(const SensorOptions& options) {
  TimerPlan plan{.mode = sees_kernel_ ? Event::Mode::kBoth : Event::Mode::kUser,
                 .registers = options.registers,
                 .stack = options.stack,
                 .period_ns = period_ns_at(sample_hz_),
                 .events = find_events(kernel_, options.sample_events, !sees_kernel_)};
  plan.usable = choose_sample_events(kernel_, plan.events, subject_.follows_tasks(), notices_);
  return plan;
}

/// Returns whether the subject has ended.
bool Session::sleep(int64_t wait_ns) {
  wait_ns = std::max<int64_t>(0, std::min(wait_ns, next_counts_ns_ - kernel_.now_ns()));
  // Before Linux 5.3 nothing wakes us when a process ends.
  if (subject_.follows_tasks() && subject_.exit_fd() < 0) wait_ns = std::min(wait_ns, kShortWaitNs);
  wakers_.assign(1, {subject_.exit_fd(), POLLIN, 0});
  // Most kernels rouse whoever waits on a ring at every exit of a watched task, which under a
  // build is a thousand times a second. So a short sleep leaves quiet rings alone.
  if (wait_ns > kShortWaitNs || sampler_.is_busy()) {
    for (const auto& [cpu, ring] : timers_.rings()) wakers_.push_back({ring->fd(), POLLIN, 0});
  }
  kernel_.wait(wakers_, wait_ns);
  return subject_.has_ended(wakers_.front().revents != 0);
}

bool Session::poll(int64_t wait_ns, std::vector<Observation>& out) {
  if (ended_) return false;
  ended_ = sleep(wait_ns);
  const int64_t now_ns = kernel_.now_ns();
  sampler_.collect(now_ns, out);
  if (ended_) sampler_.finish(out);

  if (ended_ || now_ns >= next_counts_ns_) {
    counters_.read(now_ns, notices_);
    // Keeps to the beat, but does not make up for missed intervals with empty ones.
    if (!ended_) next_counts_ns_ += ((now_ns - next_counts_ns_) / interval_ns_ + 1) * interval_ns_;
  }
  if (!ended_ && now_ns >= next_check_ns_) {
    check_health();
    next_check_ns_ = now_ns + kCheckEveryNs;
  }
  for (Observation& notice : notices_) {
    std::visit([now_ns](auto& seen) { seen.time_ns = now_ns; }, notice);
    out.push_back(std::move(notice));
  }
  notices_.clear();
  return !ended_;
}

void Session::check_health() {
  if (coverage_.follow_cpus(sampler_.processes(), notices_)) sampler_.looks().renew_all();
  check_timers();
  check_subject();
}

void Session::check_timers() {
  if (const double hz = allowed_sample_hz(kernel_, sample_hz_, notices_); hz < sample_hz_) {
    sample_hz_ = hz;
    timers_.set_period(period_ns_at(hz));
  }
  const bool was_starved = std::exchange(timers_starved_, timers_.starved_lately());
  if (timers_starved_ && !was_starved) notices_.emplace_back(starved(kernel_, "the timer's group"));
}

/// The kernel takes all events off a process that gains privileges, and reports it as an exit.
void Session::check_subject() {
  if (!subject_.command() || sampler_.processes().knows(subject_.pid())) return;
  // At the first check, it may really have been exiting.
  if (++checks_without_command_ != 2) return;
  notices_.emplace_back(Trouble{
      .message = "the command is no longer measured: it ran a set-user-ID or unreadable program",
      .hint = "watch its cgroup or all CPUs"});
}

bool Session::look_closely(pid_t pid, double hz) {
  const bool is_watched = pid == subject_.pid() || sampler_.processes().knows(pid);
  if (ended_ || pid <= 0 || !is_watched || !(hz > 0)) return false;
  return sampler_.looks().begin(pid, period_ns_at(allowed_sample_hz(kernel_, hz, notices_)));
}

}  // namespace telltale::sensors
