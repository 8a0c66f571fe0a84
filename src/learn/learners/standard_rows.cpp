#include "learn/learners/standard_rows.h"

namespace telltale {

StandardRows::StandardRows(const Examples& examples, bool clip)
    : standard(fit_standardiser(examples.rows)), points(examples.rows) {
  const auto class_weights = examples.class_weights();
  for (size_t row = 0; row < points.rows(); ++row) {
    const std::span<float> point = points.row(row);
    for (size_t i = 0; i < point.size(); ++i) {
      point[i] = clip ? standard.clipped(point, i) : standard(point, i);
    }
    signs.push_back(examples.labels[row] != 0 ? 1 : -1);
    weights.push_back(static_cast<float>(class_weights[examples.labels[row]]));
  }
}

Linear StandardRows::linear(std::vector<float> coefficients, double bias) const {
  for (size_t i = 0; i < coefficients.size(); ++i) coefficients[i] *= standard.scales[i];
  return {std::move(coefficients), standard.centers, static_cast<float>(bias)};
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.rows(), matrix.columns());
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (size_t i = 0; i < matrix.columns(); ++i) result.row(i)[row] = matrix.row(row)[i];
  }
  return result;
}

}  // namespace telltale
