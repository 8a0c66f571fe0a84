#include "models/monitor/follower.h"

#include <fmt/core.h>

#include <algorithm>

namespace telltale {

Follower::Follower(const Monitor& monitor, FollowHooks hooks)
    : monitor_(monitor), hooks_(std::move(hooks)), alerts_told_(monitor.programs.size()) {
  for (const MonitoredProgram& program : monitor.programs) {
    trackers_.emplace_back(program.graph);
    patience_s_ = std::max(patience_s_, program.graph.patience_s);
  }
  result_.visits.resize(trackers_.size());
}

void Follower::add(double begin_s, double end_s, const StateScores& scores) {
  if (result_.frames++ == 0) result_.begin_s = begin_s;
  result_.end_s = end_s;
  if (scores.is_blind) return go_blind(begin_s, end_s);
  blind_since_s_ = kMissing;
  if (is_missing(view_begin_s_)) view_begin_s_ = begin_s;
  for (size_t i = 0; i < trackers_.size(); ++i)
    trackers_[i].add(begin_s, end_s, scores.of_program[i]);
  note_foreign(begin_s, end_s, scores.foreign);
  judge_foreign(false);
  collect();
}

/// A gap in the signal is no sign of an attack, so tracking starts afresh after it. One that is
/// longer than the patience could hide an attack, though.
void Follower::go_blind(double begin_s, double end_s) {
  if (is_missing(blind_since_s_)) blind_since_s_ = begin_s;
  if (end_s - blind_since_s_ > patience_s_ / 3) close_view();
  blind_s_ += end_s - begin_s;
  if (end_s - blind_since_s_ <= patience_s_ || begin_s - blind_since_s_ > patience_s_) return;
  if (is_missing(first_blind_s_)) first_blind_s_ = blind_since_s_;
  if (hooks_.on_blind) hooks_.on_blind(blind_since_s_);
}

void Follower::close_view() {
  if (is_missing(view_begin_s_)) return;
  for (Tracker& tracker : trackers_) tracker.close_view();
  judge_foreign(true);
  collect();
  view_begin_s_ = kMissing;
}

size_t Follower::most_tracked() const {
  return std::ranges::max_element(trackers_, {}, &Tracker::tracked_s) - trackers_.begin();
}

/// Levels do not add up as lines do, so they can be of only one program.
bool Follower::counts(size_t program) const {
  return monitor_.reads_spectra() || program == most_tracked();
}

void Follower::collect() {
  for (size_t i = 0; i < trackers_.size(); ++i) {
    for (const Visit& visit : trackers_[i].take_visits()) {
      if (result_.visits[i].size() < kMostVisits) result_.visits[i].push_back(visit);
    }
    // A program's alerts wait until it counts, as they do for the verdict.
    if (!counts(i)) continue;
    for (std::vector<Alert>& alerts = trackers_[i].alerts(); alerts_told_[i] < alerts.size();) {
      Alert& alert = alerts[alerts_told_[i]++];
      alert.program = i;
      if (hooks_.on_alert) hooks_.on_alert(alert);
    }
  }
}

Followed Follower::finish() {
  close_view();
  for (size_t i = 0; i < trackers_.size(); ++i) {
    if (!counts(i)) {
      result_.visits[i].clear();
      continue;
    }
    std::ranges::copy(trackers_[i].alerts(), std::back_inserter(result_.alerts));
    std::ranges::sort(result_.visits[i], {}, &Visit::begin_s);
    result_.lapsed_frames += trackers_[i].lapsed_frames();
  }
  std::ranges::stable_sort(result_.alerts, std::greater(), [](const Alert& alert) {
    return std::pair(alert.evidence, alert.end_s - alert.begin_s);
  });
  decide();
  return std::move(result_);
}

void Follower::decide() {
  constexpr double kMostBlindShare = 0.1;
  if (!result_.alerts.empty()) {
    result_.verdict = Verdict::kMalicious;
    result_.score = result_.alerts[0].score();
  } else if (result_.frames == 0) {
    result_.blindness = {"the run is shorter than one frame", "capture for longer"};
  } else if (!is_missing(first_blind_s_) ||
             blind_s_ > kMostBlindShare * (result_.end_s - result_.begin_s)) {
    result_.blindness = {
        fmt::format(
            "for {:.3g} s{} the signal is missing, or far weaker than in training", blind_s_,
            is_missing(first_blind_s_) ? "" : fmt::format(", first at {:.3f} s,", first_blind_s_)),
        monitor_.plan.kind == FramePlan::Kind::kRows ? "count the same events as in training"
                                                     : "check the probe, the tuning and the gain"};
  } else if (trackers_[most_tracked()].tracked_s() == 0) {
    result_.blindness = {"none of the model's programs was seen",
                         "check that one was running, and measured as in training"};
  } else {
    result_.verdict = Verdict::kBenign;
    result_.score = 0;
    for (size_t i = 0; i < trackers_.size(); ++i) {
      const double used = trackers_[i].longest_lapse_s() / monitor_.programs[i].graph.patience_s;
      if (counts(i)) result_.score = std::max(result_.score, 0.49 * std::min(1.0, used));
    }
  }
}

}  // namespace telltale
