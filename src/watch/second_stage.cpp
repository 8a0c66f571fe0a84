#include "watch/second_stage.h"

#include <algorithm>
#include <utility>

#include "recording/live.h"

namespace telltale {
namespace {

using namespace std::chrono_literals;

/// Most of these fall in the kernel and are dropped.
constexpr double kHardlySeenHz = 40'000;
/// Waking costs more than the samples do, so the watcher sleeps for most of the 100 ms in which an
/// alarm is due, and confirms quickly.
constexpr auto kOrdinaryWait = 90ms;
/// A target that is malicious from its start has given a few samples by then.
constexpr auto kFirstWait = 40ms;
constexpr auto kDenseWait = 4ms;
/// The buffer holds this much, should a starved process begin to run.
constexpr auto kStarvedWait = 20ms;
constexpr double kGlanceS = 0.08;
/// Some fifty samples a second come of such a process, however fast the timer is.
constexpr double kLookAtStarvedS = 8;
constexpr double kLongestLookS = 2;
constexpr double kShareOfTime = 0.01;
constexpr size_t kMostAtOnce = 8;

}  // namespace

void SecondStage::suspect(int32_t pid, bool suspicious) { suspects_[pid].suspicious = suspicious; }

void SecondStage::note_hardly_seen(int32_t pid, bool needs_look) {
  Suspect& suspect = suspects_[pid];
  suspect.hardly_seen = true;
  if (needs_look) suspect.glance_left_s = kGlanceS;
}

void SecondStage::note_starved(int32_t pid, bool starved) {
  Suspect& suspect = suspects_[pid];
  suspect.hardly_seen = true;
  suspect.starved_left_s = starved ? kLookAtStarvedS : 0;
}

std::chrono::milliseconds SecondStage::steer() {
  const Clock::time_point now = Clock::now();
  const double passed_s = std::chrono::duration<double>(now - std::exchange(steered_, now)).count();
  size_t looks =
      std::ranges::count_if(suspects_, [](const auto& entry) { return entry.second.looking; });
  for (auto& [pid, suspect] : suspects_) {
    suspect.starved_left_s -= passed_s;
    suspect.spent_s = std::max(0.0, suspect.spent_s + passed_s * (suspect.pays() - kShareOfTime));
    if (suspect.looking) suspect.glance_left_s -= passed_s;
    const bool wanted =
        suspect.suspicious || suspect.glance_left_s > 0 || suspect.starved_left_s > 0;
    // Those that are only starved must not crowd out suspects.
    const size_t room =
        suspect.suspicious || suspect.starved_left_s <= 0 ? kMostAtOnce : kMostAtOnce / 2;
    if (suspect.looking && (!wanted || suspect.spent_s >= kLongestLookS)) {
      sensor_.look_away(pid);
      suspect.looking = false;
      --looks;
    } else if (!suspect.looking && wanted && suspect.spent_s < kLongestLookS / 2 && looks < room) {
      suspect.looking =
          sensor_.look_closely(pid, suspect.hardly_seen ? kHardlySeenHz : live::kCloseLookHz);
      looks += suspect.looking;
      if (!suspect.looking) suspect.spent_s = kLongestLookS;  // Do not try again at once.
    }
  }
  std::erase_if(suspects_, [](const auto& entry) {
    return !entry.second.looking && !entry.second.suspicious && entry.second.spent_s == 0;
  });
  if (std::exchange(is_first_, false)) return kFirstWait;
  if (looks == 0) return kOrdinaryWait;
  const auto pays = [](const auto& entry) { return entry.second.pays(); };
  return std::ranges::any_of(suspects_, pays) ? kDenseWait : kStarvedWait;
}

}  // namespace telltale
