#pragma once

#include <span>
#include <vector>

#include "learn/examples.h"
#include "learn/standardiser.h"
#include "models/linear.h"

namespace telltale {

/// Examples as the gradient methods take them: standardised, with the mean for a missing value.
struct StandardRows {
  /// A linear form does not clip, so its training must not.
  explicit StandardRows(const Examples& examples, bool clip = false);

  size_t size() const { return signs.size(); }
  /// The form of weights and a bias that were fitted to `points`.
  Linear linear(std::vector<float> coefficients, double bias) const;

  Standardiser standard;
  Matrix points;
  std::vector<float> signs;    ///< 1 is malicious, and −1 benign.
  std::vector<float> weights;  ///< The classes weigh the same, and a row 1 on average.
};

Matrix transposed(const Matrix& matrix);

}  // namespace telltale
