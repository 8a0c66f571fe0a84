#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/matrix.h"
#include "learn/networks/sequence_example.h"

namespace telltale {

/// What a learner learns from: feature vectors of two classes.
struct Examples {
  Matrix rows;
  std::vector<uint8_t> labels;  ///< 1 is malicious.
  /// In place of the rows, for a learner of sequences. They point into the runs' features.
  std::vector<SequenceExample> sequences;

  void add(std::span<const float> row, bool malicious) {
    rows.append(row);
    labels.push_back(malicious);
  }

  /// A weight for each class that makes the two weigh the same, and an example 1 on average.
  std::array<double, 2> class_weights() const {
    std::array<double, 2> counts{};
    for (const uint8_t label : labels) ++counts[label];
    const auto weight = [&](double count) { return count == 0 ? 1 : labels.size() / (2 * count); };
    return {weight(counts[0]), weight(counts[1])};
  }
};

}  // namespace telltale
