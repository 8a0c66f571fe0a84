#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learn/trees/bins.h"
#include "learn/trees/splitter.h"
#include "models/rule_list.h"

// Rules over binned features, as RIPPER and PART build them.
namespace telltale {

struct BinCondition {
  uint32_t feature = 0;
  uint8_t last_left_bin = 0;
  bool above = false;
  bool holds_if_missing = false;
};

using Conjunction = std::vector<BinCondition>;

/// Those of `entries` that meet all the conditions, in their order.
std::vector<Entry> covered_by(const Bins& bins, std::span<const BinCondition> conditions,
                              std::span<const Entry> entries);

/// Takes the rows that a rule covers out of `entries`, and returns their sums.
Sums remove_covered(const Bins& bins, const Conjunction& rule, std::vector<Entry>& entries);

/// Each rule's value is the log-odds of the examples that it is the first to cover. Rules that are
/// the first for none are left out, and so are conditions that a tighter one implies.
RuleList finish_rules(const Bins& bins, std::span<const Conjunction> rules,
                      const Examples& examples);

}  // namespace telltale
