#pragma once

#include <map>
#include <span>

#include "features/graph.h"
#include "integer/history.h"
#include "integer/quantity.h"

namespace telltale::integer {

/// The nodes that sum up a series over a window of several steps, all in one pass over it.
class Reductions {
 public:
  /// Keeps this step's values of the series that they read.
  Reductions(Builder& builder, History& history, const Graph& graph,
             std::span<const Quantity> nodes);

  /// Fills in those nodes.
  void reduce(std::span<Quantity> nodes, int precision);

 private:
  struct Series {
    Row value;
    Row missing;
  };

  Quantity of_node(const Node& node, const Quantity& like);
  /// As `total_of`, of the steps where `counts` is 1.
  Quantity total(Quantity like, const Value& value, const Value& counts);
  Quantity extreme(Quantity like, const Value& value, const Value& counts, bool is_highest);
  Value tally(const Value& term);

  Builder& builder_;
  History& history_;
  const Graph& graph_;
  std::map<NodeId, Series> kept_;
  std::map<std::pair<TermId, Range>, Value> tallies_;  ///< Features of one series share many.
  Variable age_;
  int precision_ = 0;
  std::vector<std::pair<Variable, Value>> updates_;  ///< What each round of the pass writes.
};

}  // namespace telltale::integer
