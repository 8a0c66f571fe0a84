// The part of `Follower` that deals with what no state explains.
#include <algorithm>

#include "features/spectra/bands.h"
#include "models/monitor/follower.h"

namespace telltale {

void Follower::note_foreign(double begin_s, double end_s, const std::vector<size_t>& bands) {
  for (const size_t band : bands) {
    const auto loop = std::ranges::find_if(foreign_, [&](const ForeignLoop& known) {
      const size_t wander = 3 + (monitor_.plan.pools_bins ? 0 : band / 64);
      return band <= known.band + wander && known.band <= band + wander &&
             begin_s - known.end_s <= std::min(known.seen_s, monitor_.foreign_patience_s) + 1e-9;
    });
    if (loop == foreign_.end()) {
      foreign_.push_back(
          {band, begin_s, end_s, end_s - begin_s, begin_s - view_begin_s_ <= patience_s_});
    } else if (loop->end_s < end_s) {
      loop->end_s = end_s;
      loop->seen_s += end_s - begin_s;
    }
  }
}

void Follower::judge_foreign(bool view_closes) {
  const double now_s = result_.end_s;
  const double delay_s = Tracker::kDelayInPatiences * patience_s_;
  std::erase_if(foreign_, [&](ForeignLoop& loop) {
    const bool has_ended = now_s - loop.end_s > monitor_.foreign_patience_s;
    if (loop.seen_s <= monitor_.foreign_patience_s) return has_ended || view_closes;
    const bool is_over = view_closes || (has_ended && now_s - loop.end_s > delay_s);
    if (is_over || (!loop.is_blamed && now_s - loop.begin_s > delay_s))
      blame(loop, is_over && has_ended);
    return is_over;
  });
}

void Follower::blame(ForeignLoop& loop, bool has_ended) {
  // Both loops show in every frame whose samples include their meeting.
  const double within_s = 1.5 * monitor_.frame_s + monitor_.span_s();
  Alert alert{
      .begin_s = loop.begin_s, .end_s = loop.end_s, .raised_s = result_.end_s, .evidence = 0};
  if (!monitor_.reads_spectra()) {
    alert.program = most_tracked();
    alert.from = trackers_[alert.program].state_before(loop.begin_s);
    alert.evidence = 1;
    if (trackers_[alert.program].tracked_s() > 0) attach(loop, alert);
    return;
  }

  alert.loop_hz =
      Bands(monitor_.plan).offset_of(static_cast<double>(loop.band)) * monitor_.plan.bin_hz();
  for (size_t i = 0; i < trackers_.size(); ++i) {
    const auto from = trackers_[i].left_at(loop.begin_s, within_s);
    const auto to = has_ended ? trackers_[i].entered_at(loop.end_s, within_s) : std::nullopt;
    // Less than a tracker's own evidence, since edges can meet by chance.
    double evidence = (from ? 0.7 : 0) + (to ? 0.7 : 0);
    // A second copy of the program can hide both edges.
    if (evidence == 0 && has_ended && !loop.opens_view && trackers_[i].ran_twice_near(loop.begin_s))
      evidence = 0.25;
    const auto is_like = [&](double own_hz) { return std::abs(alert.loop_hz / own_hz - 1) < 0.06; };
    if (evidence > 0 && std::ranges::any_of(monitor_.programs[i].loop_hz, is_like)) evidence += 0.2;
    if (evidence <= alert.evidence) continue;
    alert.program = i;
    alert.from = from;
    alert.to = to;
    alert.evidence = evidence;
  }
  if (alert.evidence > 0) return attach(loop, alert);
  std::vector<Alert>& others = result_.bystanders;
  if (has_ended && others.size() < kMostAlerts &&
      (others.empty() || others.back().end_s < alert.begin_s))
    others.push_back(alert);
}

/// Joins an alert of the same program and time, if there is one.
void Follower::attach(ForeignLoop& loop, Alert alert) {
  constexpr size_t kRecent = 16;
  std::vector<Alert>& alerts = trackers_[alert.program].alerts();
  for (size_t i = alerts.size() - std::min(alerts.size(), kRecent); i < alerts.size(); ++i) {
    Alert& known = alerts[i];
    if (known.begin_s > alert.end_s || known.end_s < alert.begin_s) continue;
    if (!known.has_foreign) {
      known.evidence += alert.evidence;
      known.loop_hz = alert.loop_hz;
    }
    known.has_foreign = loop.is_blamed = true;
    known.begin_s = std::min(known.begin_s, alert.begin_s);
    known.end_s = std::max(known.end_s, alert.end_s);
    if (!known.from) known.from = alert.from;
    if (!known.to) known.to = alert.to;
    return;
  }
  alert.has_foreign = loop.is_blamed = true;
  if (alerts.size() < kMostAlerts) alerts.push_back(alert);
}

}  // namespace telltale
