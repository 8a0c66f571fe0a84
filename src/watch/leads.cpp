#include "watch/leads.h"

#include "code/mix.h"

namespace telltale {
namespace {

/// In a close look, long enough to meet the next burst of a loop that runs now and then.
constexpr uint64_t kTicksFollowed = 512;
/// Some twenty seconds of ordinary samples, so that a memory benchmark is hardly slowed.
constexpr uint64_t kTicksBetween = 2048;
constexpr uint64_t kTicksToJudge = 128;

/// A recording may come from a version with other channels.
bool shows(const live::Code& code, size_t channel) {
  return code.mix.size() == kMixChannels.size() && code.mix[channel] > 0;
}

}  // namespace

bool is_in_probe(const live::Code& code) {
  return shows(code, mix_channel("code.reach.cache_probe")) ||
         shows(code, mix_channel("code.reach.timed_walk"));
}

bool takes_measurement(const live::Code& code) {
  return shows(code, mix_channel("code.function.measures"));
}

bool Leads::is_unresolved() const {
  return ticks_ < kTicksToJudge && in_probe_ >= live::kSamplesInGroup && 4 * in_probe_ >= ticks_;
}

void Leads::add(const live::Tick& tick) {
  ++ticks_;
  if (!is_in_probe(*tick.code)) return;
  ++in_probe_;
  if (ticks_ < next_at_) return;
  closes_at_ = ticks_ + kTicksFollowed;
  next_at_ = closes_at_ + kTicksBetween;
}

}  // namespace telltale
