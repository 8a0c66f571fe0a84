#pragma once

#include <span>
#include <vector>

#include "explain/perturb/masking.h"
#include "explain/perturb/surrogate.h"

namespace telltale {

/// How much of the evidence hiding some steps takes away.
struct MaskingTest {
  size_t steps = 0;
  double top_ranked = 0;
  double at_random = 0;  ///< As many, in stretches as long, at random places.
};

/// The features through which a model sees one signal.
struct SignalFeatures {
  std::vector<uint32_t> own;
  std::vector<uint32_t> shared;   ///< With all other signals.
  std::span<const double> marks;  ///< For each step, 1 if the signal adds to the shared ones.
};

/// Ranks a run's steps, and then its signals, by what the model loses without them.
class Ranker {
 public:
  Ranker(Masking& masking, uint64_t seed, bool drop_outliers)
      : masking_(masking), random_(seed), drop_outliers_(drop_outliers) {}

  /// A weight for each step, none of them negative. First blocks are weighed, and then the steps
  /// of those that matter.
  std::vector<double> weigh_steps();
  /// A weight for each signal, during the steps that weigh most.
  std::vector<double> weigh_signals(std::span<const SignalFeatures> signals,
                                    std::span<const double> step_weights);
  MaskingTest test(std::span<const double> step_weights);

  /// Every regression so far, in order.
  const std::vector<Surrogate>& surrogates() const { return surrogates_; }

 private:
  double evidence_after(const Perturbation& masks);
  /// A weight for each part, which its masks hide.
  std::vector<double> weigh(const std::vector<Perturbation>& parts);
  /// By what each short row of pieces gives alone, and beside all the others. Where a few pieces
  /// convince the model, random masks nearly always leave enough, and a regression would fit noise.
  /// Empty if no short row tells.
  std::vector<double> weigh_by_sweeping(const std::vector<Window>& pieces);

  Masking& masking_;
  Random random_;
  bool drop_outliers_;
  std::vector<Surrogate> surrogates_;
};

}  // namespace telltale
