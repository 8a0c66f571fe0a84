#include "learn/shortlist.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/learners/boosted.h"

namespace telltale {

std::vector<uint32_t> shortlist_features(const Examples& examples, size_t count, uint64_t seed) {
  const TreeEnsemble model =
      fit_boosted(examples, {.trees = 40, .depth = 4, .learning_rate = 0.3, .seed = seed});
  const size_t columns = examples.rows.columns();
  std::vector<double> moves(columns);
  std::vector<double> shares(columns);
  for (size_t row = 0; row < examples.rows.rows(); ++row) {
    std::ranges::fill(shares, 0);
    model.attribute(examples.rows.row(row), shares);
    for (size_t i = 0; i < columns; ++i) moves[i] += std::abs(shares[i]);
  }

  std::vector<uint32_t> features(columns);
  std::iota(features.begin(), features.end(), 0);
  std::ranges::stable_sort(features, std::greater(), [&](uint32_t i) { return moves[i]; });
  features.resize(std::min(count, columns));
  std::ranges::sort(features);
  return features;
}

}  // namespace telltale
