#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "models/judge.h"

namespace telltale {

/// Hides some features, or all, during some steps. What is hidden looks as benign data typically
/// does.
struct Mask {
  Window steps;
  std::span<const uint32_t> features;  ///< Empty for all.
};

/// The masks of one must not overlap, unless they hide different features.
using Perturbation = std::vector<Mask>;
using PerturbationAt = std::function<Perturbation(size_t index)>;

/// Scores one run again and again, with parts of it hidden.
class Masking {
 public:
  virtual ~Masking() = default;

  /// What is left after each of `count` perturbations, in log-odds: those of the run or, for a
  /// windowed model, their sum over its incidents. Each is asked for once, in order. Many at once
  /// are faster to score.
  virtual std::vector<double> evidence(size_t count, const PerturbationAt& perturbation) = 0;

  Frame frame;        ///< Whose steps the masks count in.
  size_t finest = 1;  ///< The model cannot tell apart steps closer than this.
  // What it can afford in one regression.
  size_t most_parts = 128;
  size_t samples_per_part = 6;
  /// Each step's own log-odds, where the model has such a thing.
  std::vector<double> timeline;
};

/// All arguments must outlive it, and the verdict must not be unknown. `strongest` are the features
/// that matter most to it.
std::unique_ptr<Masking> masking_of(const Model& model, const Recording& recording,
                                    const Judgement& judgement, std::vector<uint32_t> strongest);

}  // namespace telltale
