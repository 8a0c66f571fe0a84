#include "watch/second_stage.h"

#include <algorithm>
#include <utility>

namespace telltale {
namespace {

using namespace std::chrono_literals;

constexpr double kDenseHz = 4000;
/// Most of these fall in the kernel and are dropped.
constexpr double kHardlySeenHz = 20'000;
constexpr auto kOrdinaryWait = 25ms;
constexpr auto kDenseWait = 5ms;
constexpr double kGlanceS = 0.08;
constexpr double kLongestLookS = 1;
constexpr double kShareOfTime = 0.02;
constexpr size_t kMostAtOnce = 8;

}  // namespace

void SecondStage::suspect(int32_t pid, bool suspicious) { suspects_[pid].suspicious = suspicious; }

void SecondStage::glance(int32_t pid) {
  Suspect& suspect = suspects_[pid];
  suspect.hardly_seen = true;
  if (suspect.spent_s == 0) suspect.glance_left_s = kGlanceS;
}

std::chrono::milliseconds SecondStage::steer() {
  const Clock::time_point now = Clock::now();
  const double passed_s = std::chrono::duration<double>(now - std::exchange(steered_, now)).count();
  size_t looks =
      std::ranges::count_if(suspects_, [](const auto& entry) { return entry.second.looking; });
  for (auto& [pid, suspect] : suspects_) {
    suspect.spent_s = std::max(0.0, suspect.spent_s + passed_s * (suspect.looking - kShareOfTime));
    if (suspect.looking) suspect.glance_left_s -= passed_s;
    const bool wanted = suspect.suspicious || suspect.glance_left_s > 0;
    if (suspect.looking && (!wanted || suspect.spent_s >= kLongestLookS)) {
      sensor_.look_away(pid);
      suspect.looking = false;
      --looks;
    } else if (!suspect.looking && wanted && suspect.spent_s < kLongestLookS / 2 &&
               looks < kMostAtOnce) {
      suspect.looking = sensor_.look_closely(pid, suspect.hardly_seen ? kHardlySeenHz : kDenseHz);
      looks += suspect.looking;
      if (!suspect.looking) suspect.spent_s = kLongestLookS;  // Do not try again at once.
    }
  }
  std::erase_if(suspects_, [](const auto& entry) {
    return !entry.second.looking && !entry.second.suspicious && entry.second.spent_s == 0;
  });
  return looks > 0 ? kDenseWait : kOrdinaryWait;
}

}  // namespace telltale
