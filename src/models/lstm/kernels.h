#pragma once

#include <cstddef>

#include "models/lstm/chunks.h"
#include "models/lstm/weights.h"
#include "models/standardiser.h"

// The LSTM's inner loops. No sum depends on the width of a vector, so all instruction sets that
// have fused multiply-add give the same bits.
namespace telltale::lstm {

/// out = start + left × right. The rows of `right` and `out` are dense and aligned.
struct Product {
  size_t rows;
  size_t inner;
  size_t columns;  ///< A multiple of `kLanes`.
  const float* left;
  size_t left_row_stride;
  size_t left_inner_stride;
  const float* right;
  float* out;
  const float* start = nullptr;  ///< Null for zero. It may be `out`.
  size_t start_row_stride = 0;
};

/// What a chunk leaves behind on its way forward: a row for each step.
struct Tape {
  /// Makes room for any chunk of a network of this shape.
  void fit(const Weights& weights) {
    if (inputs.size() == kChunkSteps * weights.features && units == weights.hidden) return;
    units = weights.hidden;
    inputs.resize(kChunkSteps * weights.features);
    gates.resize(kChunkSteps * weights.width());
    for (AlignedFloats* states : {&cells, &hidden}) states->assign((kChunkSteps + 1) * units, 0);
    squashed.resize(kChunkSteps * units);
  }

  Chunk chunk;
  size_t units = 0;
  AlignedFloats inputs;  ///< Standardised.
  /// First what the inputs add to the gates; after `recur` the gates; after `unwind` their slopes.
  AlignedFloats gates;
  AlignedFloats cells;     ///< After a first row of zeros.
  AlignedFloats hidden;    ///< Likewise.
  AlignedFloats squashed;  ///< The tanh of the cells.
  float heads[kChunkSteps][kHeads];
};

/// `Standardiser::clipped` of each value of consecutive rows.
void standardise(const Standardiser& standard, const float* rows, size_t count, float* out);

void multiply(const Product& product);

/// Runs the chunk of a tape whose `gates` hold the inputs' part.
void recur(const Weights& weights, Tape& tape);

/// Backpropagation through time. `hidden_slopes` has a row for each step, with the slopes that come
/// from outside the layer, and is used up. `recurrent_transposed` is width × hidden.
void unwind(const float* recurrent_transposed, float* hidden_slopes, Tape& tape);

/// `weight` × the sum over the counted steps of the distance from the hidden state before. Adds its
/// slopes to `hidden_slopes`.
float penalise_jumps(const Tape& tape, float weight, float* hidden_slopes);

}  // namespace telltale::lstm
