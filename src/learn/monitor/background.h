#pragma once

#include <vector>

#include "learn/monitor/takes.h"

namespace telltale {

/// What frames hold where no program is: noise, the carrier and steady interference. Each vector of
/// floats has a number for each of a frame's values.
struct Background {
  Background(const Corpus& corpus, const FramePlan& plan);

  /// White noise, taken through the same steps as the signal.
  std::vector<std::vector<float>> noise;
  /// How many independent measurements a value is the mean of.
  std::vector<float> looks;
  /// The multiple of its mean that noise passes once in a thousand frames.
  std::vector<float> rare;
  /// The share of its mean that noise stays below in a tenth of the frames.
  std::vector<float> low;
  /// For each take, the mean power without its program.
  std::vector<std::vector<float>> levels;
};

}  // namespace telltale
