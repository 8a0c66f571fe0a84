#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "base/random.h"
#include "learn/networks/sequence_example.h"
#include "models/lstm.h"

namespace telltale::testing {

/// Simulated sequences of noise, each with an offset of its own in each feature. Every other one is
/// malicious: for a while, three of its features stray.
struct SequenceRecipe {
  size_t count = 100;
  size_t least_steps = 50;
  size_t most_steps = 50;
  size_t features = 16;
  size_t least_event_steps = 8;
  size_t most_event_steps = 32;
  float strength = 3;       ///< In standard deviations of the noise.
  bool oscillates = false;  ///< The event changes its sign at each step, so it moves no mean.
  double place = -1;        ///< Of the event, from 0 (first) to 1 (last). Random if negative.
  float offset_spread = 0.3F;
};

class SimulatedSequences {
 public:
  SimulatedSequences(const SequenceRecipe& recipe, uint64_t seed) : random_(seed) {
    matrices_.reserve(recipe.count);
    for (size_t i = 0; i < recipe.count; ++i) {
      Matrix& rows =
          matrices_.emplace_back(recipe.features, between(recipe.least_steps, recipe.most_steps));
      fill(recipe, rows);
      event_starts.push_back(i % 2 == 1 ? plant(recipe, rows) : 0);
      examples.push_back({rows, i % 2 == 1});
    }
  }
  SimulatedSequences(const SimulatedSequences&) = delete;

  double accuracy(const Lstm& form) const {
    double right = 0;
    for (const SequenceExample& example : examples) {
      right += (form.margin(example.sequence) > 0) == example.malicious;
    }
    return right / examples.size();
  }

  static constexpr size_t kEventFeatures[] = {1, 4, 6};
  std::vector<SequenceExample> examples;
  std::vector<size_t> event_starts;

 private:
  size_t between(size_t least, size_t most) { return least + random_.below(most - least + 1); }

  /// Nearly normal: the sum of four uniform numbers.
  float noise() {
    const uint64_t bits = random_.bits();
    const uint64_t sum =
        (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return (static_cast<float>(sum) / 0x10000 - 2) * 1.732F;
  }

  void fill(const SequenceRecipe& recipe, Matrix& rows) {
    std::vector<float> offsets(recipe.features);
    for (float& offset : offsets) offset = recipe.offset_spread * noise();
    for (size_t step = 0; step < rows.rows(); ++step) {
      for (size_t i = 0; float& value : rows.row(step)) value = offsets[i++] + noise();
    }
  }

  size_t plant(const SequenceRecipe& recipe, Matrix& rows) {
    const size_t steps =
        std::min(rows.rows(), between(recipe.least_event_steps, recipe.most_event_steps));
    const double place = recipe.place < 0 ? random_.uniform() : recipe.place;
    const auto first = static_cast<size_t>(std::lround(place * (rows.rows() - steps)));
    for (size_t step = first; step < first + steps; ++step) {
      const float stray = recipe.oscillates && step % 2 == 1 ? -recipe.strength : recipe.strength;
      for (const size_t i : kEventFeatures) rows.row(step)[i] += i % 2 == 1 ? -stray : stray;
    }
    return first;
  }

  Random random_;
  std::vector<Matrix> matrices_;
};

}  // namespace telltale::testing
