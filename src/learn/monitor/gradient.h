#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "models/monitor/network.h"

namespace telltale::cnn {

/// Backpropagation of a logistic loss on each output. The paper's softmax would leave the level of
/// the outputs free, though its tracker thresholds them, and could not say "none" or "two".
class Gradient {
 public:
  /// The network must outlive it.
  explicit Gradient(const Network& network);

  /// Clears the sum. Must follow each change of the weights.
  void start_batch();
  /// Adds an example's gradient, and returns its loss. With `dropout`, a twentieth of what goes
  /// into each convolution is dropped.
  double add(std::span<const float> powers, std::span<const float> targets, Random* dropout);

  std::span<const float> sum() const { return {sum_.data(), network_.weight_count()}; }

 private:
  struct Tape {
    AlignedFloats input;
    AlignedFloats sums;
    AlignedFloats transposed;  ///< The layer's weights, filter by filter.
    float kept = 1;            ///< The share of the input that dropout left.
  };

  void forward(std::span<const float> powers, Random* dropout);
  void back_through_pool(size_t index);
  void back_through_weights(size_t index);

  const Network& network_;
  std::vector<Tape> tapes_;
  AlignedFloats sum_;
  AlignedFloats by_sums_;
  AlignedFloats by_input_;
};

double logistic_loss(std::span<const float> log_odds, std::span<const float> targets);

}  // namespace telltale::cnn
