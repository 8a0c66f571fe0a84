#include "learn/learners/one_rule.h"

#include "learn/trees/class_counts.h"

namespace telltale {
namespace {

struct Ranges {
  std::vector<float> edges;
  std::vector<Sums> sums;  ///< Weighted. The last is of the missing values.
};

bool is_malicious(Sums sums) { return 2 * sums.target > sums.weight; }

Ranges ranges_of(const BinCounts& counts, std::span<const float> edges,
                 std::array<double, 2> weights, double least_rows) {
  const auto weighted = [&](Sums rows) {
    const double malicious = rows.target * weights[1];
    return Sums{malicious, malicious + (rows.weight - rows.target) * weights[0]};
  };
  Ranges ranges;
  Sums open;  // Counts of the rows since the last edge.
  for (size_t bin = 0; bin <= edges.size(); ++bin) {
    open = open + counts[bin];
    const bool verdict = is_malicious(weighted(open));
    const auto agreeing = [&](Sums rows) {
      return verdict ? rows.target : rows.weight - rows.target;
    };
    const bool is_last = bin == edges.size();
    if (!is_last &&
        (agreeing(open) < least_rows || agreeing(counts[bin + 1]) == counts[bin + 1].weight)) {
      continue;
    }
    if (!ranges.sums.empty() && is_malicious(ranges.sums.back()) == verdict) {
      ranges.edges.pop_back();
    } else {
      ranges.sums.emplace_back();
    }
    ranges.sums.back() = ranges.sums.back() + weighted(std::exchange(open, {}));
    if (!is_last) ranges.edges.push_back(edges[bin]);
  }
  ranges.sums.push_back(weighted(counts[Bins::kMissingBin]));
  return ranges;
}

}  // namespace

TableSum fit_one_rule(const Examples& examples, double least_rows) {
  const Bins bins(examples.rows);
  const std::vector<BinCounts> counts = count_classes(bins, examples.labels);
  const auto weights = examples.class_weights();
  std::vector<LookupTable> best;
  double fewest_errors = HUGE_VAL;
  for (uint32_t feature = 0; feature < counts.size(); ++feature) {
    const Ranges ranges = ranges_of(counts[feature], bins.edges(feature), weights, least_rows);
    LookupTable table{{feature, ranges.edges}};
    double errors = 0;
    for (const Sums sums : ranges.sums) {
      errors += sums.minority();
      table.values.push_back(smoothed_log_odds(sums));
    }
    if (errors >= fewest_errors) continue;
    fewest_errors = errors;
    best = {std::move(table)};
  }
  return {std::move(best), 0, counts.size()};
}

}  // namespace telltale
