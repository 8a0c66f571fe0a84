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
      const bool has_neighbour = std::ranges::any_of(foreign_, [&](const ForeignLoop& other) {
        return other.seen_s > monitor_.foreign_patience_s && other.begin_s < begin_s - edge_s();
      });
      foreign_.push_back({band, begin_s, end_s, end_s - begin_s,
                          begin_s - view_begin_s_ <= patience_s_, has_neighbour});
    } else if (loop->end_s < end_s) {
      loop->end_s = end_s;
      loop->seen_s += end_s - begin_s;
    }
  }
}

void Follower::judge_foreign(bool view_closes) {
  const double now_s = result_.end_s;
  const double delay_s = Tracker::kDelayInPatiences * patience_s_;
  for (ForeignLoop& loop : foreign_) {
    const bool has_ended = now_s - loop.end_s > monitor_.foreign_patience_s;
    const bool counts = loop.seen_s > monitor_.foreign_patience_s;
    loop.is_over = view_closes || (has_ended && (!counts || now_s - loop.end_s > delay_s));
    if (counts && (loop.is_over || (!loop.is_blamed && now_s - loop.begin_s > delay_s)))
      blame(loop, loop.is_over && has_ended);
  }
  std::erase_if(foreign_, [](const ForeignLoop& loop) { return loop.is_over; });
  for (size_t program = 0; program < trackers_.size(); ++program) blame_strays(program);
}

void Follower::blame(ForeignLoop& loop, bool has_ended) {
  Alert alert{
      .begin_s = loop.begin_s, .end_s = loop.end_s, .raised_s = result_.end_s, .evidence = 0};
  if (!monitor_.reads_spectra()) {
    alert.program = most_tracked();
    alert.from = trackers_[alert.program].state_before(loop.begin_s);
    alert.evidence = 1;
    loop.is_blamed = trackers_[alert.program].tracked_s() > 0;
    if (loop.is_blamed) attach(alert);
    return;
  }

  alert.loop_hz =
      Bands(monitor_.plan).offset_of(static_cast<double>(loop.band)) * monitor_.plan.bin_hz();
  loop.has_neighbour |=
      has_ended && std::ranges::any_of(foreign_, [&](const ForeignLoop& other) {
        return other.seen_s > monitor_.foreign_patience_s && other.end_s > loop.end_s + edge_s();
      });
  const Alert tied = likeliest_host(
      alert, has_ended, has_ended && !loop.opens_view && !loop.has_neighbour, std::nullopt);
  if (tied.evidence > 0) {
    loop.is_blamed = true;
    return attach(tied);
  }
  std::vector<Alert>& others = result_.bystanders;
  if (has_ended && others.size() < kMostAlerts &&
      (others.empty() || others.back().end_s < alert.begin_s))
    others.push_back(alert);
}

/// Both loops show in every frame whose samples include their meeting.
double Follower::edge_s() const { return 1.5 * monitor_.frame_s + monitor_.span_s(); }

/// A loop that comes alone, as opposed to the many of an unknown program, needs less evidence.
Alert Follower::likeliest_host(const Alert& loop, bool has_ended, bool is_alone,
                               std::optional<size_t> not_program) const {
  // Less than a tracker's own evidence, since edges can meet by chance.
  constexpr double kForEdge = 0.7;
  constexpr double kForHint = 0.25;
  const auto was_running = [&](size_t program, double time_s) {
    for (size_t state = 0; state < monitor_.programs[program].loop_hz.size(); ++state) {
      if (trackers_[program].was_in(state, time_s - edge_s(), time_s + edge_s())) return true;
    }
    return false;
  };
  Alert best = loop;
  for (size_t i = 0; i < trackers_.size(); ++i) {
    if (i == not_program) continue;
    Alert alert = loop;
    alert.program = i;
    alert.from = trackers_[i].left_at(loop.begin_s, edge_s());
    if (has_ended) alert.to = trackers_[i].entered_at(loop.end_s, edge_s());
    alert.evidence = (alert.from ? kForEdge : 0) + (alert.to ? kForEdge : 0);
    // A second copy of the program can hide both edges.
    if (alert.evidence == 0 && is_alone && trackers_[i].ran_twice_near(loop.begin_s))
      alert.evidence = kForHint;
    const std::vector<double>& loop_hz = monitor_.programs[i].loop_hz;
    for (size_t state = 0; state < loop_hz.size(); ++state) {
      if (std::abs(loop.loop_hz / loop_hz[state] - 1) > 0.05) continue;
      if (alert.evidence > 0 || (is_alone && trackers_[i].was_in(state, loop.begin_s, loop.end_s)))
        alert.evidence += kForHint;
    }
    // Only a line on both sides of a carrier cannot be another transmitter's.
    if (alert.evidence == 0 && is_alone && monitor_.has_both_sidebands &&
        monitor_.plan.is_complex && was_running(i, loop.begin_s) && was_running(i, loop.end_s)) {
      alert.evidence = kForHint / 2;
    }
    if (alert.evidence > best.evidence) best = alert;
  }
  return best;
}

void Follower::blame_strays(size_t program) {
  for (const Visit& stray : trackers_[program].take_strays()) {
    if (!monitor_.reads_spectra()) continue;
    const Alert tied = likeliest_host({.begin_s = stray.begin_s,
                                       .end_s = stray.end_s,
                                       .raised_s = result_.end_s,
                                       .evidence = 0,
                                       .loop_hz = monitor_.programs[program].loop_hz[stray.state]},
                                      true, false, program);
    if (tied.evidence > 0) attach(tied);
  }
}

/// Joins an alert of the same program and time, if there is one.
void Follower::attach(Alert alert) {
  constexpr size_t kRecent = 16;
  std::vector<Alert>& alerts = trackers_[alert.program].alerts();
  for (size_t i = alerts.size() - std::min(alerts.size(), kRecent); i < alerts.size(); ++i) {
    Alert& known = alerts[i];
    if (known.begin_s > alert.end_s || known.end_s < alert.begin_s) continue;
    if (!known.has_foreign) {
      known.evidence += alert.evidence;
      known.loop_hz = alert.loop_hz;
    }
    known.has_foreign = true;
    known.begin_s = std::min(known.begin_s, alert.begin_s);
    known.end_s = std::max(known.end_s, alert.end_s);
    if (!known.from) known.from = alert.from;
    if (!known.to) known.to = alert.to;
    return;
  }
  alert.has_foreign = true;
  if (alerts.size() < kMostAlerts) alerts.push_back(alert);
}

}  // namespace telltale
