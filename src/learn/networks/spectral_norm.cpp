#include "learn/networks/spectral_norm.h"

#include <cmath>
#include <vector>

#include "learn/learners/vectors.h"

namespace telltale {

void limit_spectral_norm(std::span<float> matrix, size_t width, float limit) {
  constexpr int kIterations = 12;
  std::vector<float> direction(width, 1 / std::sqrt(static_cast<float>(width)));
  float square = 0;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    std::vector<float> next(width);
    for (size_t first = 0; first < matrix.size(); first += width) {
      const std::span<const float> row = matrix.subspan(first, width);
      add_scaled(next, dot(row, direction), row);
    }
    square = std::sqrt(dot(next, next));
    if (square == 0) return;
    for (size_t i = 0; i < width; ++i) direction[i] = next[i] / square;
  }
  if (square <= limit * limit) return;
  for (float& weight : matrix) weight *= limit / std::sqrt(square);
}

}  // namespace telltale
