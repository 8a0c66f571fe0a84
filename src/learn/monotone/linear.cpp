#include "learn/monotone/linear.h"

#include <algorithm>

#include "learn/learners/logistic.h"
#include "learn/learners/standard_rows.h"
#include "learn/learners/vectors.h"

namespace telltale {

Linear fit_nonnegative_logistic(const Examples& examples, double cost) {
  constexpr int kMostPasses = 100;
  constexpr float kLeastMove = 1e-3F;
  constexpr float kLongestMove = 1;  // Newton's step overshoots where the curvature is small.
  const StandardRows data(examples);
  Matrix columns = transposed(data.points);
  const size_t bias = columns.rows();
  columns.append(std::vector<float>(data.size(), 1));

  std::vector<float> weights(columns.rows());
  std::vector<float> log_odds(data.size());
  std::vector<float> w(data.size());
  std::vector<float> wz(data.size());
  working_response(log_odds, data.signs, data.weights, HUGE_VALF, w, wz);
  float longest = HUGE_VALF;
  for (int pass = 0; pass < kMostPasses && longest > kLeastMove; ++pass) {
    longest = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
      const LineSums sums = line_sums(columns.row(i), w, wz);
      const float shrinkage = i == bias ? 1e-6F : static_cast<float>(1 / cost);
      const float newton = (sums.wxz - shrinkage * weights[i]) / (sums.wxx + shrinkage);
      const float move = std::clamp(
          newton, i == bias ? -kLongestMove : -std::min(kLongestMove, weights[i]), kLongestMove);
      if (move == 0 || std::isnan(move)) continue;
      weights[i] += move;
      longest = std::max(longest, std::abs(move));
      add_scaled(log_odds, move, columns.row(i));
      working_response(log_odds, data.signs, data.weights, HUGE_VALF, w, wz);
    }
  }
  return data.linear({weights.begin(), weights.end() - 1}, weights.back());
}

Linear fit_positive_weights(const Examples& examples, double cost) {
  const Linear ordinary = fit_logistic(examples, cost);
  std::vector<float> weights = ordinary.weights();
  for (float& weight : weights) weight = std::max(0.0F, weight);
  return {std::move(weights), ordinary.centers(), ordinary.bias()};
}

}  // namespace telltale
