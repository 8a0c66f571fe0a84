#pragma once

#include <span>
#include <vector>

namespace telltale {

/// Adam (Kingma and Ba) with decoupled weight decay (Loshchilov and Hutter), on gradients whose
/// length is clipped (Pascanu, Mikolov and Bengio).
class Adam {
 public:
  /// How one parameter moves in an update.
  struct Pace {
    float rate = 0;
    float decay = 0;  ///< The share of itself that it loses.
  };

  Adam(std::vector<Pace> paces, double max_gradient_length);

  void descend(std::span<const float> gradient, std::span<float> parameters);

 private:
  std::vector<Pace> paces_;
  double max_gradient_length_;
  std::vector<float> means_;
  std::vector<float> squares_;
  /// The weight that the moving averages still give to their start at zero.
  double mean_start_ = 1;
  double square_start_ = 1;
};

}  // namespace telltale
