#pragma once

#include <functional>

#include "base/random.h"
#include "learn/examples.h"
#include "models/form.h"

namespace telltale {

using Row = std::span<const float>;

/// Equally many rows of each class, so that every row weighs 1. Features are hundredths from 0 to
/// 1, and `chance` gives a row's probability of malice.
inline Examples drawn(size_t per_class, size_t features, const std::function<double(Row)>& chance,
                      uint64_t seed = 1) {
  Random random(seed);
  Examples examples{Matrix(features)};
  std::vector<float> row(features);
  for (std::array<size_t, 2> counts{}; examples.labels.size() < 2 * per_class;) {
    for (float& x : row) x = random.below(100) / 100.F;
    const bool malicious = random.uniform() < chance(row);
    if (counts[malicious]++ < per_class) examples.add(row, malicious);
  }
  return examples;
}

inline double accuracy(const Form& form, const Examples& examples) {
  const std::vector<float> margins = form.margins(examples.rows);
  double right = 0;
  for (size_t i = 0; i < margins.size(); ++i) right += (margins[i] > 0) == examples.labels[i];
  return right / margins.size();
}

}  // namespace telltale
