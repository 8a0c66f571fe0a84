#include "learn/learners/discretise.h"

#include <numeric>

namespace telltale {
namespace {

double total_entropy(Sums rows) { return -Criterion{.entropy = true}.merit(rows); }
double classes_in(Sums rows) { return rows.minority() > 0 ? 2 : 1; }

void cut_between(const BinCounts& counts, size_t begin, size_t end, Discretisation& result) {
  const Sums all = std::accumulate(&counts[begin], &counts[end], Sums{});
  if (all.minority() == 0) return;
  size_t best_bin = end;
  Sums best_left;
  double least_entropy = HUGE_VAL;
  Sums left;
  for (size_t bin = begin; bin + 1 < end; ++bin) {
    left = left + counts[bin];
    if (left.weight == all.weight) break;
    // The best cut never lies inside a stretch of one class.
    if (left.weight == 0 || (counts[bin + 1].weight > 0 && counts[bin].weight > 0 &&
                             (counts[bin] + counts[bin + 1]).minority() == 0)) {
      continue;
    }
    const double entropy = total_entropy(left) + total_entropy(all - left);
    if (entropy >= least_entropy) continue;
    least_entropy = entropy;
    best_bin = bin;
    best_left = left;
  }
  if (best_bin == end) return;

  const auto code_length = [](Sums rows) {
    return classes_in(rows) * total_entropy(rows) / rows.weight;
  };
  constexpr double kWaysToShareTwoClasses = 7;  // 3² − 2
  const double gain = total_entropy(all) - least_entropy;
  const double cost = std::log((all.weight - 1) * kWaysToShareTwoClasses) - code_length(all) +
                      code_length(best_left) + code_length(all - best_left);
  if (gain <= cost) return;
  result.gain += gain;
  cut_between(counts, begin, best_bin + 1, result);
  result.last_bins.push_back(best_bin);
  cut_between(counts, best_bin + 1, end, result);
}

}  // namespace

Discretisation discretise(const BinCounts& counts) {
  Discretisation result;
  cut_between(counts, 0, Bins::kMissingBin, result);
  return result;
}

}  // namespace telltale
