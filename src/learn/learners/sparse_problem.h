#pragma once

#include <array>
#include <vector>

#include "learn/examples.h"

namespace telltale {

/// Examples as libsvm and liblinear take them. `Node` is that library's pair of index and value.
template <typename Node>
struct SparseProblem {
  /// Each row has `width` numbers, and `value_of(row, index)` gives them.
  template <typename ValueOf>
  SparseProblem(const Examples& examples, int width, ValueOf value_of)
      : labels(examples.labels.begin(), examples.labels.end()),
        class_weights(examples.class_weights()) {
    nodes.reserve(labels.size() * (width + 1));
    for (size_t row = 0; row < labels.size(); ++row) {
      rows.push_back(nodes.data() + nodes.size());
      for (int i = 0; i < width; ++i) nodes.push_back({i + 1, value_of(examples.rows.row(row), i)});
      nodes.push_back({-1, 0});
    }
  }
  SparseProblem(const SparseProblem&) = delete;
  SparseProblem& operator=(const SparseProblem&) = delete;

  int size() const { return static_cast<int>(rows.size()); }

  std::vector<Node> nodes;
  std::vector<Node*> rows;  ///< Into `nodes`.
  std::vector<double> labels;
  std::array<int, 2> classes{0, 1};
  std::array<double, 2> class_weights;
};

}  // namespace telltale
