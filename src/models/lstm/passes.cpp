#include "models/lstm/passes.h"

namespace telltale::lstm {
namespace {

/// exp(peak − top). Far below the top it counts for nothing, and subnormal numbers are slow.
float relative_odds(float peak, double top) {
  constexpr float kLeastExponent = -30;
  return std::exp(std::max(peak - static_cast<float>(top), kLeastExponent));
}

AlignedFloats transpose(const float* values, size_t rows, size_t columns, size_t padded_rows) {
  AlignedFloats result(columns * padded_rows);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < columns; ++i) result[i * padded_rows + row] = values[row * columns + i];
  }
  return result;
}

/// out += leftᵀ × right, where both have a row for each step.
void add_outer_products(size_t steps, const float* left, size_t left_columns, const float* right,
                        size_t right_columns, float* out) {
  multiply(
      {left_columns, steps, right_columns, left, 1, left_columns, right, out, out, right_columns});
}

}  // namespace

void load(const Standardiser& standard, const Weights& weights, const Sequence& sequence,
          size_t chunk, Tape& tape) {
  tape.fit(weights);
  tape.chunk = chunk_at(chunk, sequence.steps());
  standardise(standard, sequence.row(tape.chunk.first).data(), tape.chunk.steps,
              tape.inputs.data());
}

void project(const Weights& weights, const float* inputs, size_t count, float* gates) {
  multiply({count, weights.features, weights.width(), inputs, weights.features, 1,
            weights.values.data(), gates, weights.gate_bias().data()});
}

Pool pool_of(const Tape& tape) {
  const auto counted = std::span(tape.heads).first(tape.chunk.steps).subspan(tape.chunk.lead);
  Pool pool{.steps = static_cast<double>(counted.size())};
  for (const auto& [peak, level] : counted) {
    pool.top = std::max<double>(pool.top, peak);
    pool.levels += level;
  }
  for (const auto& [peak, level] : counted) pool.odds += relative_odds(peak, pool.top);
  return pool;
}

Pool forward(const Weights& weights, Tape& tape) {
  project(weights, tape.inputs.data(), tape.chunk.steps, tape.gates.data());
  recur(weights, tape);
  return pool_of(tape);
}

Transposed::Transposed(const Weights& weights)
    : recurrent(
          transpose(weights.recurrent().data(), weights.hidden, weights.width(), weights.hidden)),
      input_columns((weights.features + kLanes - 1) / kLanes * kLanes),
      input(transpose(weights.values.data(), weights.features, weights.width(), input_columns)) {}

Backward::Backward(const Weights& weights, const Transposed& transposed)
    : weights_(weights), transposed_(transposed), hidden_slopes_(kChunkSteps * weights.hidden) {}

float Backward::run(const Pool& whole, const Objective& objective, Tape& tape) {
  const auto peak_slope = static_cast<float>(objective.margin / whole.odds);
  const auto level_slope = static_cast<float>(objective.margin / whole.steps);
  const auto loudness = static_cast<float>(objective.loudness);
  float penalty = 0;
  for (size_t step = 0; step < tape.chunk.lead; ++step) std::ranges::fill(head_slopes_[step], 0.0F);
  for (size_t step = tape.chunk.lead; step < tape.chunk.steps; ++step) {
    head_slopes_[step][0] = peak_slope * relative_odds(tape.heads[step][0], whole.top);
    head_slopes_[step][1] = level_slope;
    for (size_t i = 0; loudness != 0 && i < kHeads; ++i) {
      const float head = tape.heads[step][i];
      const float size = std::sqrt(1 + head * head);
      penalty += loudness * size;
      head_slopes_[step][i] += loudness * head / size;
    }
  }
  multiply({tape.chunk.steps, kHeads, weights_.hidden, head_slopes_[0], kHeads, 1,
            weights_.heads().data(), hidden_slopes_.data()});
  if (objective.jumps != 0) penalty += penalise_jumps(tape, objective.jumps, hidden_slopes_.data());
  unwind(transposed_.recurrent.data(), hidden_slopes_.data(), tape);
  return penalty;
}

void Backward::add_weight_slopes(const Tape& tape, Weights& slopes) const {
  const size_t steps = tape.chunk.steps;
  const size_t width = slopes.width();
  const float* gates = tape.gates.data();
  add_outer_products(steps, tape.inputs.data(), slopes.features, gates, width,
                     slopes.values.data());
  add_outer_products(steps, tape.hidden.data(), slopes.hidden, gates, width,
                     slopes.recurrent().data());
  add_outer_products(steps, head_slopes_[0], kHeads, &tape.hidden[slopes.hidden], slopes.hidden,
                     slopes.heads().data());
  const float one = 1;
  float* gate_bias = slopes.gate_bias().data();
  multiply({1, steps, width, &one, 0, 0, gates, gate_bias, gate_bias});
}

void Backward::add_input_slopes(const Tape& tape, float* slopes) {
  const size_t columns = transposed_.input_columns;
  input_slopes_.resize(kChunkSteps * columns);
  multiply({tape.chunk.steps, weights_.width(), columns, tape.gates.data(), weights_.width(), 1,
            transposed_.input.data(), input_slopes_.data()});
  for (size_t step = 0; step < tape.chunk.steps; ++step) {
    for (size_t i = 0; i < weights_.features; ++i) *slopes++ += input_slopes_[step * columns + i];
  }
}

}  // namespace telltale::lstm
