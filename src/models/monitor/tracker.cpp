#include "models/monitor/tracker.h"

#include <algorithm>

namespace telltale {
namespace {

constexpr size_t kMostStays = 256;

// Evidence. A stay with no legal neighbour on either side may be an echo of another program.
constexpr double kStray = 0.5;
constexpr double kAfterStart = 0.6;
constexpr double kOneEdge = 1;
constexpr double kBothEdges = 2;

}  // namespace

Tracker::Tracker(const StateGraph& graph) : graph_(graph) {
  for (const State& state : graph.states) longest_detour_s_ += state.typical_s;
}

void Tracker::add(double begin_s, double end_s, std::span<const float> scores) {
  if (is_missing(view_begin_s_)) view_begin_s_ = begin_s;
  now_s_ = end_s;
  bool any_is_possible = false;
  for (size_t state = 0; state < scores.size(); ++state) {
    if (!(scores[state] > graph_.states[state].possible_above)) continue;
    any_is_possible = true;
    observe(state, scores[state], begin_s);
  }
  for (Stay& stay : stays_) {
    if (stay.is_open && now_s_ - stay.end_s > graph_.patience_s) close(stay);
  }
  count_lapse(any_is_possible, begin_s);
  check_stays();
  std::erase_if(
      stays_, [&](const Stay& stay) { return !stay.is_open && !stay.is_sure && !is_solid(stay); });
  if (stays_.size() > kMostStays) {
    const auto oldest = std::ranges::find(stays_, false, &Stay::is_open);
    if (oldest != stays_.end()) stays_.erase(oldest);
  }
}

void Tracker::observe(size_t state, float score, double begin_s) {
  const auto open = std::find_if(stays_.rbegin(), stays_.rend(), [&](const Stay& stay) {
    return stay.is_open && stay.state == state;
  });
  Stay& stay = open != stays_.rend() ? *open : stays_.emplace_back(Stay{state, begin_s, begin_s});
  const State& node = graph_.states[state];
  const double frame_s = now_s_ - begin_s;
  const double needed_s = std::min(graph_.patience_s, node.typical_s / 2);
  const bool looks_sure = score > node.sure_above;
  // Frames that are not sure take away what sure ones gave, so that flickers never add up.
  stay.credit_s =
      std::max(0.0, stay.credit_s - (begin_s - stay.end_s) - (looks_sure ? 0 : frame_s));
  stay.end_s = now_s_;
  stay.seen_s += frame_s;
  if (!looks_sure) return;
  if (!stay.is_sure && stay.credit_s < frame_s / 2) stay.sure_begin_s = begin_s;
  stay.credit_s += frame_s;
  if (stay.credit_s <= needed_s) return;
  stay.credit_s = needed_s + frame_s;
  stay.is_sure = true;
  stay.sure_end_s = now_s_;
}

void Tracker::count_lapse(bool any_is_possible, double begin_s) {
  const bool is_running =
      std::ranges::any_of(stays_, [](const Stay& stay) { return stay.is_open && stay.is_sure; });
  if (!any_is_possible) {
    ++frames_since_possible_;
    return;
  }
  if (is_running) {
    tracked_s_ += now_s_ - begin_s;
    lapsed_frames_ += frames_since_possible_;
    longest_lapse_s_ = std::fmax(longest_lapse_s_, begin_s - last_possible_s_);
  }
  frames_since_possible_ = 0;
  last_possible_s_ = now_s_;
}

void Tracker::close(Stay& stay) {
  stay.is_open = false;
  if (stay.is_sure) ended_.push_back({stay.state, stay.sure_begin_s, stay.sure_end_s});
}

void Tracker::close_view() {
  view_is_closing_ = true;
  check_stays();
  for (Stay& stay : stays_) {
    if (stay.is_open) close(stay);
    stay.entry_is_checked = stay.exit_is_checked = true;
  }
  view_is_closing_ = false;
  view_begin_s_ = kMissing;
}

void Tracker::check_stays() {
  // An exit waits until a state that follows at once can be sure, and an entry until that exit has
  // been judged, so that both ends of a step make one alert.
  const auto is_due = [&](double time_s, double patiences) {
    return view_is_closing_ || now_s_ - time_s > patiences * graph_.patience_s;
  };
  for (Stay& stay : stays_) {
    if (!stay.is_sure) continue;
    if (!stay.entry_is_checked && is_due(stay.sure_begin_s, 2.5)) check_entry(stay);
    if (!stay.exit_is_checked && !stay.is_open && is_due(stay.end_s, 2)) check_exit(stay);
  }
}

bool Tracker::is_solid(const Stay& stay) const {
  const State& node = graph_.states[stay.state];
  return stay.is_sure || stay.seen_s >= std::max(node.shortest_s / 2,
                                                 std::min(graph_.patience_s, node.typical_s / 4));
}

bool Tracker::opens_view(const Stay& stay) const {
  return stay.begin_s - view_begin_s_ <= graph_.patience_s;
}

void Tracker::check_entry(Stay& stay) {
  stay.entry_is_checked = true;
  const double patience_s = graph_.patience_s;
  stay.has_predecessor = std::ranges::any_of(stays_, [&](const Stay& before) {
    const State& node = graph_.states[before.state];
    return node.leads_to(stay.state) && before.end_s >= stay.begin_s - patience_s &&
           (opens_view(before) ||
            (is_solid(before) && before.begin_s <= stay.sure_begin_s - node.shortest_s));
  });
  if (stay.has_predecessor || graph_.states[stay.state].is_start || opens_view(stay)) return;

  if (const Stay* from = sure_stay_near(&Stay::sure_end_s, stay.sure_begin_s, patience_s, &stay))
    return report_step(*from, stay);
  if (Alert* last = alerts_.empty() ? nullptr : &alerts_.back();
      last != nullptr && !last->to && last->evidence > kStray &&
      last->begin_s < stay.sure_begin_s && stay.sure_begin_s - last->end_s < longest_detour_s_) {
    last->to = stay.state;
    last->end_s = stay.sure_begin_s;
    last->evidence += kOneEdge;
    return;
  }
  raise({.to = stay.state,
         .begin_s = stay.sure_begin_s - patience_s,
         .end_s = stay.sure_begin_s,
         .evidence = kOneEdge});
}

void Tracker::check_exit(Stay& stay) {
  const double patience_s = graph_.patience_s;
  const State& node = graph_.states[stay.state];
  bool is_followed = false;
  bool may_yet_be = false;
  for (const Stay& after : stays_) {
    if (!node.leads_to(after.state) || after.begin_s > stay.end_s + patience_s) continue;
    is_followed |=
        is_solid(after) && after.end_s >= stay.sure_end_s + graph_.states[after.state].shortest_s;
    may_yet_be |= after.is_open;
  }
  if (!is_followed && may_yet_be) return;
  stay.exit_is_checked = true;
  if (is_followed) return;
  if (!node.is_end) {
    if (const Stay* to = sure_stay_near(&Stay::sure_begin_s, stay.sure_end_s, patience_s, &stay))
      return report_step(stay, *to);
  }
  if (!stay.has_predecessor && !(node.is_start && node.is_end) && !opens_view(stay)) {
    strays_.push_back({stay.state, stay.sure_begin_s, stay.sure_end_s});
    if (!alerts_.empty() && !alerts_.back().from && alerts_.back().end_s == stay.sure_begin_s) {
      alerts_.back().evidence = kStray;
      alerts_.back().end_s = stay.sure_end_s;
      return;
    }
  }
  if (node.is_end) return;
  raise({.from = stay.state,
         .begin_s = stay.sure_end_s,
         .end_s = stay.end_s + patience_s,
         .evidence = stay.has_predecessor || opens_view(stay) ? kOneEdge : kAfterStart});
}

void Tracker::report_step(const Stay& from, const Stay& to) {
  const bool is_legal = graph_.states[from.state].leads_to(to.state);
  const bool to_is_short = to.end_s - from.sure_end_s < graph_.states[to.state].shortest_s;
  const Stay& brief = to_is_short && !to.is_open ? to : from;
  const double half_s = graph_.patience_s / 2;
  const Alert alert = is_legal
                          ? Alert{.kind = Alert::Kind::kCutShort,
                                  .to = brief.state,
                                  .begin_s = brief.sure_begin_s,
                                  .end_s = brief.sure_end_s,
                                  .evidence = kBothEdges}
                          : Alert{.kind = Alert::Kind::kIllegalTransition,
                                  .from = from.state,
                                  .to = to.state,
                                  .begin_s = std::min(from.sure_end_s, to.sure_begin_s) - half_s,
                                  .end_s = std::max(from.sure_end_s, to.sure_begin_s) + half_s,
                                  .evidence = kBothEdges};
  if (alerts_.empty() || alerts_.back().begin_s != alert.begin_s) raise(alert);
}

void Tracker::raise(const Alert& alert) {
  if (alerts_.size() >= kMostAlerts) return;
  if (Alert* last = alerts_.empty() ? nullptr : &alerts_.back();
      last != nullptr && last->has_foreign && last->begin_s <= alert.end_s &&
      alert.begin_s <= last->end_s) {
    last->evidence += alert.evidence;
    return;
  }
  alerts_.push_back(alert);
  alerts_.back().begin_s = std::max(0.0, alert.begin_s);
  alerts_.back().raised_s = now_s_;
}

const Tracker::Stay* Tracker::sure_stay_near(double Stay::*edge, double time_s, double within_s,
                                             const Stay* other_than) const {
  const auto found = std::ranges::find_if(stays_, [&](const Stay& stay) {
    // The end of a stay that goes on is no edge.
    if (edge == &Stay::sure_end_s && stay.is_open && now_s_ - stay.sure_end_s < within_s)
      return false;
    return stay.is_sure && &stay != other_than && std::abs(stay.*edge - time_s) <= within_s;
  });
  return found == stays_.end() ? nullptr : &*found;
}

std::optional<size_t> Tracker::left_at(double time_s, double within_s) const {
  const Stay* stay = sure_stay_near(&Stay::sure_end_s, time_s, within_s);
  if (stay == nullptr || sure_stay_near(&Stay::sure_begin_s, time_s, within_s)) return std::nullopt;
  return stay->state;
}

std::optional<size_t> Tracker::entered_at(double time_s, double within_s) const {
  const Stay* stay = sure_stay_near(&Stay::sure_begin_s, time_s, within_s);
  if (stay == nullptr || sure_stay_near(&Stay::sure_end_s, time_s, within_s)) return std::nullopt;
  return stay->state;
}

std::optional<size_t> Tracker::state_before(double time_s) const {
  const auto found = std::find_if(stays_.rbegin(), stays_.rend(), [&](const Stay& stay) {
    return stay.is_sure && stay.sure_begin_s < time_s;
  });
  return found == stays_.rend() ? std::nullopt : std::optional(found->state);
}

bool Tracker::was_in(size_t state, double begin_s, double end_s) const {
  return std::ranges::any_of(stays_, [&](const Stay& stay) {
    return stay.is_sure && stay.state == state && stay.sure_begin_s <= end_s &&
           begin_s <= stay.sure_end_s;
  });
}

bool Tracker::ran_twice_near(double time_s) const {
  for (auto first = stays_.begin(); first != stays_.end(); ++first) {
    if (!first->is_sure || first->sure_end_s < time_s - longest_detour_s_) continue;
    for (auto second = first + 1; second != stays_.end(); ++second) {
      const double overlap_s = std::min(first->sure_end_s, second->sure_end_s) -
                               std::max(first->sure_begin_s, second->sure_begin_s);
      if (second->is_sure && overlap_s > 1.5 * graph_.patience_s) return true;
    }
  }
  return false;
}

}  // namespace telltale
