#pragma once

#include <optional>
#include <span>

#include "models/judge.h"
#include "recording/live_rows.h"

namespace telltale {

/// Each by its timer samples, and not the whole target by intervals.
bool judges_processes(const Model& model);

/// Scores live rows through the same `Judge` as a stored run. Both arguments must outlive it.
class RowJudge {
 public:
  RowJudge(const Model& model, const live::Header& header);

  const Model& model() const { return model_; }

  /// The rows as one window.
  Judgement operator()(std::span<const live::Row> rows);
  /// The score of a window like `row`, had all its samples been this one.
  double suspicion(const live::Tick& tick, const live::Row& row);
  /// What the model's second stage makes of the trace of these ticks.
  Judgement review(std::span<const live::OwnedTick> ticks) const;
  /// What the model needs and the header does not offer.
  std::optional<Blindness> lack() const;

 private:
  const Model& model_;
  const live::Header& header_;
  Judge judge_;
  std::shared_ptr<Columns> columns_;  ///< Filled anew for each window.
};

}  // namespace telltale
