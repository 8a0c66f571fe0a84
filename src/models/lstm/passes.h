#pragma once

#include "models/lstm/kernels.h"
#include "models/lstm/pool.h"
#include "models/sequence.h"

// A chunk's way forward and back, which scoring, explaining and training share.
namespace telltale::lstm {

/// Puts the standardised inputs of one of a sequence's chunks on the tape.
void load(const Standardiser& standard, const Weights& weights, const Sequence& sequence,
          size_t chunk, Tape& tape);

/// What `count` rows of standardised inputs add to the gates, with the gates' bias.
void project(const Weights& weights, const float* inputs, size_t count, float* gates);

/// Pools the steps that count, once `recur` has run.
Pool pool_of(const Tape& tape);

/// Runs a loaded tape.
Pool forward(const Weights& weights, Tape& tape);

/// The weights as the way back reads them.
struct Transposed {
  explicit Transposed(const Weights& weights);

  AlignedFloats recurrent;
  size_t input_columns;  ///< The features, rounded up to whole vectors.
  AlignedFloats input;
};

/// The weights of the terms that the way back differentiates. The last two are penalties, summed
/// over the steps that count.
struct Objective {
  double margin = 0;
  double jumps = 0;     ///< Of the distance from the hidden state before.
  double loudness = 0;  ///< Of sqrt(1 + head²), for each head.
};

/// Takes tapes back, one after another.
class Backward {
 public:
  Backward(const Weights& weights, const Transposed& transposed);

  /// `whole` is the pool of the tape's whole sequence. Returns the chunk's weighted penalties.
  float run(const Pool& whole, const Objective& objective, Tape& tape);

  /// These two read the tape that was run last.
  void add_weight_slopes(const Tape& tape, Weights& slopes) const;
  /// Adds to dense rows, one for each step of the chunk. The slopes are by standardised inputs.
  void add_input_slopes(const Tape& tape, float* slopes);

 private:
  const Weights& weights_;
  const Transposed& transposed_;
  float head_slopes_[kChunkSteps][kHeads] = {};
  AlignedFloats hidden_slopes_;
  AlignedFloats input_slopes_;
};

}  // namespace telltale::lstm
