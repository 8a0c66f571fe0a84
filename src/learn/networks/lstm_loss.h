#pragma once

#include <span>
#include <vector>

#include "learn/networks/lstm_settings.h"
#include "learn/networks/sequence_example.h"
#include "models/lstm/passes.h"

namespace telltale {

/// −log of the probability that a margin, read as log odds, gives to the right label.
double cross_entropy(double margin, bool malicious);

/// The loss of one sequence, and its gradient by backpropagation through time: cross entropy, plus
/// `smoothness` / 2 × the distance between adjacent hidden states (Pan, Sheldon and Mishra,
/// Hardware-Assisted Malware Detection and Localization using Explainable Machine Learning). The
/// paper sums the distances; their mean lets one setting serve every length.
///
/// A third term is `sparsity` × the mean size of the heads (after Sultani, Chen and Shah). Without
/// it the network holds its alarm up long after an event, and the timeline misleads.
class LstmLoss {
 public:
  /// A chunk that stands for `copies` of the sequence's chunks. With each chunk once, the loss is
  /// exact.
  struct Pick {
    size_t chunk = 0;
    double copies = 1;
    lstm::Pool pool;  ///< Set by `add_gradient`.
  };

  /// Returns a tape for each pick. The caller may change their inputs before `add_gradient`.
  std::span<lstm::Tape> load(const Standardiser& standard, const lstm::Weights& weights,
                             const Sequence& sequence, std::span<const Pick> picks);

  /// Runs the loaded tapes, adds `share` × the gradient to `gradient`, and returns the loss.
  double add_gradient(const lstm::Weights& weights, lstm::Backward& backward, std::span<Pick> picks,
                      bool malicious, const LstmSettings& settings, double share,
                      lstm::Weights& gradient);

 private:
  std::vector<lstm::Tape> tapes_;
};

}  // namespace telltale
