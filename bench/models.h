#pragma once

#include <array>
#include <cmath>

#include "base/random.h"
#include "learn/learners/backpropagation.h"
#include "learn/learners/boosted.h"
#include "learn/learners/forest.h"

// The simulated examples, and the models, that every side of a comparison works on.
namespace telltale::bench {

inline constexpr size_t kFeatures = 16;

/// Bell-shaped features, and a noisy class that depends on most of them, some in pairs.
inline Examples simulate(size_t count, uint64_t seed) {
  Random random(seed);
  const auto bell = [&] {
    return static_cast<float>(2 * (random.uniform() + random.uniform() + random.uniform()) - 3);
  };
  Examples examples{Matrix(kFeatures)};
  std::array<float, kFeatures> x;
  while (examples.labels.size() < count) {
    for (float& value : x) value = bell();
    const float signal = x[0] + x[1] * x[2] + std::sin(2 * x[3]) + std::abs(x[4]) - std::abs(x[5]) +
                         (x[6] + x[7] - x[8] + x[9] * x[10]) / 2;
    examples.add(x, signal + bell() / 2 > 0);
  }
  return examples;
}

inline TreeEnsemble boosted_model() {
  return fit_boosted(simulate(50'000, 1), {.trees = 100, .depth = 6});
}

inline TreeEnsemble forest_model() {
  return fit_forest(simulate(50'000, 1), {.trees = 100, .depth = 10});
}

inline Perceptron perceptron_model() { return fit_perceptron(simulate(50'000, 1), 1); }

}  // namespace telltale::bench
