#include "watch/visibility.h"

#include <algorithm>
#include <utility>

#include "recording/live.h"
#include "watch/descriptors.h"
#include "watch/processor_time.h"

namespace telltale {
namespace {

constexpr int64_t kLeastToJudgeNs = 20'000'000;
constexpr int64_t kSamplesInWindow = 4 * live::kSamplesInGroup;
/// Hidden time after which a process that has been seen is worth another look.
constexpr int64_t kLookAgainNs = 8'000'000'000;
/// Hidden time, close looks included, after which one that has not is out of sight.
constexpr int64_t kGiveUpNs = 400'000'000;
/// A process with this much time unsampled, and this share of it, makes many system calls.
constexpr int64_t kLeastUnsampledNs = 15'000'000;
constexpr double kLeastUnsampledShare = 0.05;
/// Early questions come sooner, as a young process may not have begun its real work.
constexpr int64_t kAskAgainFactor = 3;
constexpr int64_t kAskAgainNs = 1'000'000'000;

}  // namespace

void Visibility::add_sample(int64_t period_ns) {
  sampled_ns_ += period_ns;
  if (++samples_ < kSamplesInWindow) return;
  samples_ = hidden_ns_ = 0;
  was_seen_ = true;
}

Visibility::Sight Visibility::check(pid_t pid) {
  const int64_t since_ns = processor_time_ns(pid) - used_ns_;
  if (since_ns < kLeastToJudgeNs) return Sight::kClear;
  // The first reading also holds whatever the process did before it was watched.
  const bool is_first = used_ns_ == 0;
  used_ns_ += since_ns;
  const int64_t sampled_ns = std::exchange(sampled_ns_, 0);
  if (4 * sampled_ns > since_ns) return check_partly_hidden(pid, since_ns, sampled_ns);

  hidden_ns_ += is_first ? 0 : since_ns;
  if (was_seen_ && hidden_ns_ < kLookAgainNs) return Sight::kDim;
  const bool is_unseen = !was_seen_ && hidden_ns_ > kGiveUpNs;
  return is_unseen && !std::exchange(gave_up_, true) ? Sight::kNone : Sight::kPoor;
}

/// Ordinary samples would take seconds to meet one of its sends.
Visibility::Sight Visibility::check_partly_hidden(pid_t pid, int64_t used_ns, int64_t sampled_ns) {
  used_lately_ns_ += used_ns;
  unsampled_lately_ns_ += used_ns - sampled_ns;
  if (unsampled_lately_ns_ >= kLeastUnsampledNs && used_ns_ >= next_question_ns_) {
    const double share = static_cast<double>(std::exchange(unsampled_lately_ns_, 0)) /
                         static_cast<double>(std::exchange(used_lately_ns_, 0));
    has_socket_ = share >= kLeastUnsampledShare && has_network_socket(pid);
    next_question_ns_ =
        used_ns_ + std::min(kAskAgainFactor * used_ns_, has_socket_ ? kLookAgainNs : kAskAgainNs);
    if (has_socket_) return Sight::kPoor;
  }
  return has_socket_ ? Sight::kDim : Sight::kClear;
}

}  // namespace telltale
