#pragma once

#include <algorithm>
#include <chrono>
#include <random>

namespace telltale::fleet {

/// Growing pauses between attempts, at random, so that a fleet does not return all at once.
class Backoff {
 public:
  std::chrono::duration<double> next() {
    longest_s_ = std::clamp(2 * longest_s_, 0.25, 4.0);
    return std::chrono::duration<double>(
        std::uniform_real_distribution(longest_s_ / 2, longest_s_)(random_));
  }
  void reset() { longest_s_ = 0; }

 private:
  double longest_s_ = 0;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace telltale::fleet
