// The forms that multiply: linear, Gaussian, perceptron and kernel.

#include "integer/fixed_point.h"
#include "integer/forms/forms.h"

namespace telltale::integer {
namespace {

/// bias + the sum of `weight(i)` × `term(i)`, in a loop whatever the style. `term` may loop itself.
Value output_layer(const Context& context, size_t count, const Row& term,
                   const std::function<double(size_t)>& weight, double bias,
                   const Calibration& calibration) {
  Builder& builder = context.builder;
  const int bits = context.precision;
  std::vector<int64_t> weights(count);
  for (size_t i = 0; i < count; ++i) weights[i] = fixed(calibration.slope * weight(i), bits);
  const int64_t start = fixed(calibration.log_odds(bias), bits + 2);
  const Row factor = builder.table("outputs", std::move(weights));
  const Value sum = builder.accumulate(
      "unit", count, [&](const Value& i) { return product(term(i), factor(i), bits - 2); });
  return to_log_odds(sum + start, bits + 2);
}

}  // namespace

Value lower(const Context& context, const Linear& form, const Calibration& calibration) {
  std::vector<double> weights;
  for (const float weight : form.weights()) weights.push_back(calibration.slope * weight);
  return to_log_odds(
      weighted_sum(context, weights, form.centers(), calibration.log_odds(form.bias())),
      context.precision + 2);
}

Value lower(const Context& context, const Gaussians& form, const Calibration& calibration) {
  Builder& builder = context.builder;
  const int bits = context.precision;
  std::vector<Value> missing;
  std::vector<int64_t> offsets;
  for (size_t i = 0; i < form.feature_count(); ++i) {
    missing.push_back(context.features[i].missing);
    offsets.push_back(fixed(form.offsets()[i], bits));
  }
  const Row benign = builder.gather("from_benign", standardised(context, form.benign()));
  const Row malicious = builder.gather("from_malicious", standardised(context, form.malicious()));
  const Row is_missing = builder.gather("is_missing", std::move(missing));
  const Row offset = builder.table("log_scales", std::move(offsets));
  const Value margin = builder.sum("margin", form.feature_count(), [&](const Value& i) {
    return product(benign(i) - malicious(i), benign(i) + malicious(i), bits + 1) +
           select(is_missing(i), 0, offset(i));
  });
  // Slopes of naive Bayes are small, so they get more bits.
  return to_log_odds(product(margin, fixed(calibration.slope, bits + 4), bits + 4) +
                         fixed(calibration.intercept, bits),
                     bits);
}

Value lower(const Context& context, const Perceptron& form, const Calibration& calibration) {
  Builder& builder = context.builder;
  const int bits = context.precision;
  const std::vector<Perceptron::Unit>& units = form.units();
  const size_t features = form.feature_count();
  const Row input = builder.gather("inputs", standardised(context, form.standard()));
  const Rows weight = builder.matrix("weights", units.size(), features, [&](size_t row, size_t i) {
    return fixed(units[row].weights[i], bits);
  });
  const Rows bias = builder.matrix(
      "biases", units.size(), 1, [&](size_t row, size_t) { return fixed(units[row].bias, bits); });
  const auto activity = [&](const Value& unit) {
    const Value sum = builder.sum("sum", features, [&](const Value& i) {
      return product(input(i), weight(unit, i), bits - 2);
    });
    return sigmoid_of(builder, (sum >> 2) + bias(unit, 0), bits);
  };
  return output_layer(
      context, units.size(), activity, [&](size_t i) { return units[i].output; }, form.bias(),
      calibration);
}

Value lower(const Context& context, const KernelMachine& form, const Calibration& calibration) {
  Builder& builder = context.builder;
  const int bits = context.precision;
  const size_t count = form.weights().size();
  const bool is_rbf = form.kernel().shape == SvmKernel::Shape::kRbf;
  const Row input = builder.gather("inputs", standardised(context, form.standard()));
  const Rows support =
      builder.matrix("vectors", count, form.feature_count(), [&](size_t row, size_t i) {
        return fixed(form.standard().clipped(form.vectors().row(row), i), bits);
      });
  const auto likeness = [&](const Value& vector) {
    const Value sum = builder.sum("sum", form.feature_count(), [&](const Value& i) {
      const Value gap = input(i) - support(vector, i);
      return is_rbf ? product(gap, gap, bits) : product(input(i), support(vector, i), bits);
    });
    const Value scaled = product(sum, fixed(form.kernel().gamma, bits + 8), bits + 8);
    if (is_rbf) return decay_of(builder, scaled, bits);
    const Value base = scaled + fixed(1, bits);
    Value power = base;
    for (int degree = 1; degree < form.kernel().degree; ++degree)
      power = product(power, base, bits);
    return power;
  };
  return output_layer(
      context, count, likeness, [&](size_t i) { return form.weights()[i]; }, form.bias(),
      calibration);
}

}  // namespace telltale::integer
