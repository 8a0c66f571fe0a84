#pragma once

#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "models/monitor/alert.h"
#include "models/monitor/state_graph.h"

namespace telltale {

/// Algorithm 2 of MarCNNet, for state scores from any source.
///
/// The paper keeps one current state, which stays while its score is above a threshold. Here every
/// state whose score is up is current, so that several copies of a program are followed at once,
/// and the paper's rule is asked of each stay that is sure: a state that may precede it was seen
/// until it began, and one that may follow it is seen once it ends, each within the patience and
/// for no less than its shortest time. Start and end states, and the edges of the view, are
/// excused.
class Tracker {
 public:
  /// The graph must outlive it.
  explicit Tracker(const StateGraph& graph);

  /// Frames follow each other without gaps.
  void add(double begin_s, double end_s, std::span<const float> scores);
  /// The signal ends or is lost. What comes next may start in any state.
  void close_view();

  /// Alerts stay in their places, and the latest may still grow.
  std::vector<Alert>& alerts() { return alerts_; }
  /// Takes the sure stays that have ended since the last call.
  std::vector<Visit> take_visits() { return std::exchange(ended_, {}); }
  /// The same for those without a legal neighbour: perhaps foreign code that resembles the state.
  std::vector<Visit> take_strays() { return std::exchange(strays_, {}); }
  /// After this long, all is known of a moment.
  static constexpr double kDelayInPatiences = 3;

  /// A state that ended, or began, about then, while no other took over or gave way.
  std::optional<size_t> left_at(double time_s, double within_s) const;
  std::optional<size_t> entered_at(double time_s, double within_s) const;
  /// The sure state that ended last before then, or that was still running.
  std::optional<size_t> state_before(double time_s) const;
  bool was_in(size_t state, double begin_s, double end_s) const;
  /// Whether two states were sure at once for long, within a run of the program of that time.
  bool ran_twice_near(double time_s) const;

  double tracked_s() const { return tracked_s_; }
  /// Frames in the middle of a run in which no state was possible: the paper's false positives.
  size_t lapsed_frames() const { return lapsed_frames_; }
  double longest_lapse_s() const { return longest_lapse_s_; }

 private:
  struct Stay {
    size_t state = 0;
    double begin_s = 0;  ///< This and the end: while the state was possible.
    double end_s = 0;
    double seen_s = 0;
    double sure_begin_s = kMissing;
    double sure_end_s = kMissing;
    double credit_s = 0;
    bool is_sure = false;
    bool is_open = true;
    bool entry_is_checked = false;
    bool exit_is_checked = false;
    bool has_predecessor = false;
  };

  void observe(size_t state, float score, double begin_s);
  void count_lapse(bool any_is_possible, double begin_s);
  void close(Stay& stay);
  void check_stays();
  void check_entry(Stay& stay);
  void check_exit(Stay& stay);
  bool opens_view(const Stay& stay) const;
  bool is_solid(const Stay& stay) const;
  const Stay* sure_stay_near(double Stay::*edge, double time_s, double within_s,
                             const Stay* other_than = nullptr) const;
  void report_step(const Stay& from, const Stay& to);
  void raise(const Alert& alert);

  const StateGraph& graph_;
  double longest_detour_s_ = 0;
  std::deque<Stay> stays_;  ///< The recent ones, by their beginnings.
  std::vector<Alert> alerts_;
  std::vector<Visit> ended_;
  std::vector<Visit> strays_;
  double view_begin_s_ = kMissing;
  double now_s_ = 0;
  bool view_is_closing_ = false;

  double tracked_s_ = 0;
  double last_possible_s_ = kMissing;
  size_t frames_since_possible_ = 0;
  size_t lapsed_frames_ = 0;
  double longest_lapse_s_ = 0;
};

/// Beyond so many, a program's alerts are not kept.
inline constexpr size_t kMostAlerts = 100'000;

}  // namespace telltale
