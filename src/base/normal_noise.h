#pragma once

#include "base/random.h"

namespace telltale {

/// Standard normal numbers, quickly enough to make noise of: each is one of 65,536 quantiles, so
/// none is beyond 4.3.
class NormalNoise {
 public:
  explicit NormalNoise(const Random& random);

  float operator()() {
    if (left_ == 0) {
      bits_ = random_.bits();
      left_ = 4;
    }
    --left_;
    return quantiles_[std::exchange(bits_, bits_ >> 16) & 0xffff];
  }

 private:
  Random random_;
  const float* quantiles_;
  uint64_t bits_ = 0;
  int left_ = 0;
};

}  // namespace telltale
