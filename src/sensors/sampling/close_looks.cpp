#include "sensors/sampling/close_looks.h"

#include "base/error.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {

bool CloseLooks::begin(pid_t pid, int64_t period_ns) {
  end(pid);
  period_ns_[pid] = period_ns;
  if (attach(pid, threads_of(kernel_, pid))) return true;
  end(pid);
  return false;
}

void CloseLooks::end(pid_t pid) {
  if (period_ns_.erase(pid) == 0) return;
  for (auto& [tid, span] : spans_) {
    if (span.pid == pid) close(span);
  }
}

bool CloseLooks::attach(pid_t pid, std::span<const pid_t> threads) {
  bool any = false;
  try {
    reserve_descriptors(kernel_, threads.size() * timers_.rings().size());
    for (const pid_t tid : threads) {
      std::vector<Descriptor> timers = timers_.open_dense(tid, period_ns_.at(pid));
      if (timers.empty()) continue;
      spans_.emplace(tid, Span{pid, std::move(timers), kernel_.now_ns()});
      any = true;
    }
  } catch (const Error&) {
    return false;  // The threads keep their ordinary samples, so nothing goes unseen.
  }
  return any;
}

void CloseLooks::close(Span& span) {
  if (span.timers.empty()) return;
  span.until_ns = kernel_.now_ns();
  span.timers.clear();
}

void CloseLooks::add_thread(pid_t pid, pid_t tid) {
  if (period_ns_.contains(pid) && !span_at(tid, kernel_.now_ns())) attach(pid, {&tid, 1});
}

void CloseLooks::remove_thread(pid_t tid) {
  for (auto [entry, end] = spans_.equal_range(tid); entry != end; ++entry) close(entry->second);
}

void CloseLooks::renew(pid_t pid) {
  if (const auto look = period_ns_.find(pid); look != period_ns_.end()) begin(pid, look->second);
}

void CloseLooks::renew_all() {
  const auto looks = period_ns_;  // A copy, as `begin` changes it.
  for (const auto& [pid, period_ns] : looks) begin(pid, period_ns);
}

CloseLooks::Span* CloseLooks::span_at(pid_t tid, int64_t time_ns) {
  for (auto [entry, end] = spans_.equal_range(tid); entry != end; ++entry) {
    Span& span = entry->second;
    if (span.from_ns <= time_ns && time_ns < span.until_ns) return &span;
  }
  return nullptr;
}

bool CloseLooks::admit(TimerSample& sample) {
  Span* span = span_at(sample.tid, sample.time_ns);
  if (span == nullptr) return !sample.dense;
  for (size_t index = 0; index < kMaxSampleEvents; ++index) {
    if (!timers_.plan().usable[index]) continue;
    if (sample.dense) {
      sample.counts[index] = std::exchange(span->carried[index], 0);
    } else {
      span->carried[index] += sample.counts[index];
    }
  }
  return sample.dense;
}

void CloseLooks::forget_before(int64_t time_ns) {
  std::erase_if(spans_, [time_ns](const auto& entry) { return entry.second.until_ns < time_ns; });
}

}  // namespace telltale::sensors
