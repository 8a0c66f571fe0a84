#pragma once

#include <vector>

#include "learn/monitor/background.h"

namespace telltale {

struct FrameRef {
  const SignalFrame* frame;
  const std::vector<float>* level;  ///< Of its take's background.
};

/// The lines that a state adds to the background.
struct StateSignature {
  std::vector<FrameRef> frames;
  std::vector<size_t> support;  ///< The values that they fall in.
  std::vector<float> excess;    ///< For each value, their mean power.
  size_t strongest = 0;         ///< A band.
  /// How far they stand out of the noise in one frame, in its standard deviations.
  double clarity = 0;

  bool is_silent() const { return clarity < 3; }
};

struct Signatures {
  /// The frames must have their states.
  Signatures(const Corpus& corpus, const FramePlan& plan, const Background& background);

  std::vector<std::vector<StateSignature>> of_program;
  std::vector<FrameRef> idle;
  bool have_both_sidebands = true;
};

}  // namespace telltale
