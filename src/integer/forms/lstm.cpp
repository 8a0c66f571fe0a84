#include <cmath>
#include <numbers>

#include "integer/fixed_point.h"
#include "integer/forms/forms.h"

namespace telltale::integer {
namespace {

using lstm::kGates;
enum Gate : uint8_t { kInput, kForget, kCandidate, kOutput };

/// The cells and hidden state of one layer. tanh(x) is 2 sigmoid(2x) − 1, so one curve serves all.
class Layer {
 public:
  Layer(const Context& context, const lstm::Weights& weights, size_t steps)
      : builder_(context.builder),
        weights_(weights),
        bits_(context.precision),
        one_(fixed(1, bits_)),
        cell_range_{-one_ * static_cast<int64_t>(steps), one_ * static_cast<int64_t>(steps)},
        cells_(builder_.variable("cells", cell_range_, weights.hidden)),
        hidden_(builder_.variable("hidden", {-one_, one_}, weights.hidden)),
        is_fresh_(builder_.variable("is_fresh", kBit)) {
    is_fresh_.set(1);
  }

  /// Takes one step, and returns its two heads.
  std::array<Value, lstm::kHeads> step(const Row& input) {
    const std::vector<Variable> gates = open_gates(input);
    const Variable unit = builder_.counter("unit", weights_.hidden);
    const auto gate = [&](Gate which) { return gates[which][unit.get()]; };
    const Value cell = clamp((gate(kForget) * select(is_fresh_.get(), 0, cells_[unit.get()]) +
                              gate(kInput) * to_tanh(gate(kCandidate))) >>
                                 bits_,
                             cell_range_);
    const Value output =
        product(gate(kOutput), to_tanh(sigmoid_of(builder_, cell << 1, bits_)), bits_);
    const Rows weight =
        builder_.matrix("heads", weights_.hidden, lstm::kHeads, [&](size_t row, size_t head) {
          return fixed(weights_.heads()[head * weights_.hidden + row], bits_);
        });

    std::vector<std::pair<Variable, Value>> heads;
    for (int64_t head = 0; head < static_cast<int64_t>(lstm::kHeads); ++head) {
      const Value term = product(output, weight(unit.get(), head), bits_ - 2);
      heads.emplace_back(builder_.variable("head", range_of_sum(term, weights_.hidden)), term);
      heads.back().first.set(0);
    }
    builder_.repeat(unit, [&] {
      cells_.set_at(unit.get(), cell);
      hidden_.set_at(unit.get(), output);
      for (const auto& [sum, term] : heads) sum.set(sum.get() + term);
    });
    is_fresh_.set(0);
    return {heads[0].first.get() >> 2, heads[1].first.get() >> 2};
  }

 private:
  Value to_tanh(const Value& sigmoid) const { return (sigmoid << 1) - one_; }

  /// A row is a unit's number, and then in its lowest two bits a gate's.
  Rows weights_from(const std::string& name, size_t first_source, size_t sources) const {
    return builder_.matrix(name, weights_.width(), sources, [=, this](size_t row, size_t source) {
      const size_t column = row % kGates * weights_.hidden + row / kGates;
      return fixed(weights_.values[(first_source + source) * weights_.width() + column],
                   bits_ + (row % kGates == kCandidate));
    });
  }

  std::vector<Variable> open_gates(const Row& input) {
    std::vector<Variable> gates;
    gates.reserve(kGates);
    for (size_t i = 0; i < kGates; ++i)
      gates.push_back(builder_.variable("gates", {0, one_}, weights_.hidden));
    const size_t features = weights_.features;
    const Rows of_input = weights_from("input_weights", 0, features);
    const Rows of_hidden = weights_from("hidden_weights", features, weights_.hidden);
    const Rows bias = weights_from("biases", features + weights_.hidden, 1);
    const Variable counter = builder_.counter("gate_row", weights_.width());
    const Value row = counter.get();
    builder_.repeat(counter, [&] {
      const Value from_inputs = builder_.sum("from_inputs", features, [&](const Value& i) {
        return product(input(i), of_input(row, i), bits_ - 2);
      });
      const Value from_hidden = builder_.sum("from_hidden", weights_.hidden, [&](const Value& i) {
        return product(hidden_[i], of_hidden(row, i), bits_ - 2);
      });
      const Value sum = from_inputs + select(is_fresh_.get(), 0, from_hidden);
      const Value open = sigmoid_of(builder_, (sum >> 2) + bias(row, 0), bits_);
      for (int64_t gate = 0; gate < std::ssize(gates); ++gate)
        gates[gate].set_at(row >> 2, open, equal(low_bits(row, 2), gate));
    });
    return gates;
  }

  Builder& builder_;
  const lstm::Weights& weights_;
  int bits_;
  int64_t one_;
  Range cell_range_;
  Variable cells_;
  Variable hidden_;
  Variable is_fresh_;  ///< Those two then count as zero, which is cheaper than clearing them.
};

/// The most that a head can say, since no hidden value is beyond 1.
Range range_of_head(const lstm::Weights& weights, size_t head, int bits) {
  double most = 1;
  for (const float weight : weights.heads().subspan(head * weights.hidden, weights.hidden))
    most += std::abs(weight);
  return {-fixed(most, bits), fixed(most, bits)};
}

}  // namespace

Value lower(const Context& context, const Lstm& form, const Calibration& calibration,
            const History& history, std::span<const Row> inputs) {
  Builder& builder = context.builder;
  const int bits = context.precision;
  const size_t steps = history.steps();
  const Range peak_range = range_of_head(form.weights(), 0, bits);
  const Range level_range = range_of_head(form.weights(), 1, bits);
  const Variable peaks = builder.variable("peaks", peak_range, steps);
  const Variable top = builder.variable("top", peak_range);
  const Variable levels =
      builder.variable("levels", {level_range.low * static_cast<int64_t>(steps),
                                  level_range.high * static_cast<int64_t>(steps)});
  top.set(peak_range.low);
  levels.set(0);
  Layer layer(context, form.weights(), steps);

  const Variable step = builder.counter("step_at", steps);
  const Value age = static_cast<int64_t>(steps) - 1 - step.get();
  builder.repeat(step, [&] {
    builder.when("has_step", age < history.filled(), [&] {
      std::vector<Value> row;
      for (const Row& input : inputs) row.push_back(input(age));
      const auto [peak, level] = layer.step(builder.store("inputs", row));
      peaks.set_at(age, peak);
      top.set(greater(top.get(), narrow(peak, peak_range)));
      levels.set(levels.get() + level);
    });
  });

  // As `lstm::Pool`: log(mean(exp(peak))) + mean(level).
  const Value odds = builder.accumulate("odds", steps, [&](const Value& i) {
    return select(i < history.filled(), decay_of(builder, top.get() - peaks[i], bits), 0);
  });
  const Rows by_count = builder.matrix("by_count", steps + 1, 2, [&](size_t count, size_t column) {
    const double size = std::max<double>(1, static_cast<double>(count));
    return column == 0 ? fixed(std::log2(size) + bits, bits) : fixed(1 / size, bits + 6);
  });
  const Value log2_mean = log2_of(builder, odds, bits) - by_count(history.filled(), 0);
  const Value pooled = top.get() + product(log2_mean, fixed(std::numbers::ln2, bits), bits) +
                       product(levels.get(), by_count(history.filled(), 1), bits + 6);
  return to_log_odds(product(pooled, fixed(calibration.slope, bits), bits) +
                         fixed(calibration.log_odds(form.weights().bias()), bits),
                     bits);
}

}  // namespace telltale::integer
