#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "api/census.h"
#include "api/evidence.h"

namespace telltale {

/// A `Judge` for a run that comes row by row: the same steps, windows and verdict, in memory that
/// does not grow. The model must outlive it. Copies share scratch space, and so one thread.
class RollingJudge {
 public:
  /// The log-odds are missing where `Judge` would give none, had the run ended there.
  using OnWindow = std::function<void(const Place&, double log_odds)>;

  /// No row may be shorter than this share of a step. So a row that fills a step ends it, whatever
  /// comes next, and its window need not wait for that.
  static constexpr double kShortestRow = 1e-6;

  /// Whether the model can do without the end of the run.
  static bool suits(const Model& model);

  RollingJudge(const Model& model, const std::vector<Channel>& channels, size_t reasons);

  /// Returns the alarm that the row raised, if any. The time is missing if the run has none.
  std::optional<Finding> add(double end_s, std::span<const double> values, const OnWindow& tell);
  /// There must have been a row.
  Finding finish(const OnWindow& tell) &&;

 private:
  struct Edge {
    double time_s = 0;
    size_t row = 0;
  };

  bool step_ends_before(double next_end_s) const;
  void end_step(const OnWindow& tell);
  void end_window(const OnWindow& tell);
  Frame window_frame() const;

  const Model* model_;
  size_t reasons_;
  std::shared_ptr<Judge> judge_;
  std::shared_ptr<Columns> step_columns_;
  Framer step_framer_;
  Census census_;
  Evidence evidence_;

  Edge now_;
  size_t steps_ = 0;
  std::vector<double> open_rows_;  ///< Those that are in no step yet, one after another.
  std::deque<Edge> edges_{{}};     ///< Of the latest window's steps.
  std::deque<double> inputs_;      ///< Their values, step by step.
  std::optional<Finding> alarm_;
};

}  // namespace telltale
