#include "reference.h"

#include <cmath>

#include "base/statistics.h"

namespace telltale::testing {

ReferenceLstm::ReferenceLstm(const Lstm& form)
    : standard(form.standard()),
      hidden(form.hidden()),
      parameters(form.parameters().begin(), form.parameters().end()) {}

ReferenceLstm::Result ReferenceLstm::run(const Sequence& sequence) const {
  const size_t features = sequence.features();
  const size_t width = 4 * hidden;
  const double* gate_bias = &parameters[(features + hidden) * width];
  const double* heads = gate_bias + width;
  Result result;
  double odds = 0;
  double levels = 0;
  for (size_t first = 0; result.evidence.size() < sequence.steps(); first += 48) {
    std::vector<double> state(hidden);
    std::vector<double> cells(hidden);
    for (size_t step = first; step < std::min(first + 64, sequence.steps()); ++step) {
      std::vector<double> sums(gate_bias, gate_bias + width);
      double* gates = sums.data();
      const double* weight = parameters.data();
      for (size_t i = 0; i < features + hidden; ++i) {
        const double x =
            i < features ? standard.clipped(sequence.row(step), i) : state[i - features];
        for (size_t j = 0; j < width; ++j) gates[j] += x * *weight++;
      }
      double peak = 0;
      double level = 0;
      double jump = 0;
      for (size_t i = 0; i < hidden; ++i) {
        cells[i] = sigmoid(gates[hidden + i]) * cells[i] +
                   sigmoid(gates[i]) * std::tanh(gates[2 * hidden + i]);
        const double next = sigmoid(gates[3 * hidden + i]) * std::tanh(cells[i]);
        jump += (next - state[i]) * (next - state[i]);
        state[i] = next;
        peak += heads[i] * next;
        level += heads[hidden + i] * next;
      }
      if (step < result.evidence.size()) continue;
      result.evidence.push_back(parameters.back() + peak + level);
      odds += std::exp(peak);
      levels += level;
      result.mean_loudness += (std::hypot(1, peak) + std::hypot(1, level)) / sequence.steps();
      if (step > 0) result.mean_jump += std::sqrt(jump + 1e-4) / sequence.steps();
    }
  }
  result.margin = parameters.back() + std::log(odds / sequence.steps()) + levels / sequence.steps();
  return result;
}

Lstm arbitrary_lstm(Random& random, size_t features, size_t hidden) {
  Standardiser standard;
  for (size_t i = 0; i < features; ++i) {
    standard.centers.push_back(random.uniform());
    standard.scales.push_back(i == 0 ? 0 : 0.5 + random.uniform());
  }
  lstm::Weights weights(features, hidden);
  for (float& weight : weights.values) weight = 0.6 * (random.uniform() - 0.5);
  for (float& weight : weights.heads()) weight *= 5;
  return {standard, hidden, weights.values};
}

Matrix arbitrary_rows(Random& random, size_t features, size_t steps) {
  Matrix rows(features, steps);
  for (size_t step = 0; step < steps; ++step) {
    for (float& value : rows.row(step)) {
      const size_t kind = random.below(50);
      value = kind == 0 ? NAN : (kind == 1 ? 3e38 : 4) * (random.uniform() - 0.5);
    }
  }
  return rows;
}

}  // namespace telltale::testing
