#include "watch/visibility.h"

#include <ctime>
#include <utility>

#include "recording/live.h"

namespace telltale {
namespace {

constexpr int64_t kLeastToJudgeNs = 20'000'000;
constexpr int64_t kSamplesInWindow = 4 * live::kSamplesInGroup;
/// Hidden time after which a process that has been seen is worth another look.
constexpr int64_t kLookAgainNs = 8'000'000'000;
/// Hidden time, close looks included, after which one that has not is out of sight.
constexpr int64_t kGiveUpNs = 400'000'000;

}  // namespace

void Visibility::add_sample(int64_t period_ns) {
  sampled_ns_ += period_ns;
  if (++samples_ < kSamplesInWindow) return;
  samples_ = hidden_ns_ = 0;
  was_seen_ = true;
}

Visibility::Sight Visibility::check(pid_t pid) {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
    return Sight::kClear;
  const int64_t since_ns = used.tv_sec * 1'000'000'000 + used.tv_nsec - used_ns_;
  if (since_ns < kLeastToJudgeNs) return Sight::kClear;
  // The first reading also holds whatever the process did before it was watched.
  const bool is_first = used_ns_ == 0;
  used_ns_ += since_ns;
  if (4 * std::exchange(sampled_ns_, 0) > since_ns) return Sight::kClear;

  hidden_ns_ += is_first ? 0 : since_ns;
  if (was_seen_ && hidden_ns_ < kLookAgainNs) return Sight::kDim;
  const bool is_unseen = !was_seen_ && hidden_ns_ > kGiveUpNs;
  return is_unseen && !std::exchange(gave_up_, true) ? Sight::kNone : Sight::kPoor;
}

}  // namespace telltale
