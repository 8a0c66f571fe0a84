#include "learn/adversary/guide.h"

#include <Eigen/Core>

#include "base/names.h"
#include "base/random.h"
#include "base/statistics.h"
#include "learn/kinds.h"
#include "learn/standardiser.h"

namespace telltale {
namespace {

constexpr size_t kMostPerClass = 2'000;
constexpr size_t kNoisyCopies = 3;

bool is_flagged(const Model& model, std::span<const float> row) {
  return model.calibration.log_odds(model.detector.margin(row)) >= 0;
}

Form fit(std::string_view name, const Examples& examples, uint64_t seed) {
  const Kind& kind = find_named(kinds(), name, "kind");
  return kind.fit_or_guess(examples, {kind.settings[0], seed, true});
}

std::optional<bool> by_label(size_t /*run*/, Label label) { return label != kBenignLabel; }

/// Writes the slopes of each row's margin, times its weight. Here a row is a column.
void network_slopes(const Perceptron& form, const Matrix& rows, const Eigen::ArrayXf& row_weights,
                    Matrix& slopes) {
  constexpr float kSaturated = 40;  // Beyond it, slopes would be slow subnormal numbers.
  const Standardiser& standard = form.standard();
  const auto features = static_cast<Eigen::Index>(rows.columns());
  const Eigen::Index units = std::ssize(form.units());
  Eigen::MatrixXf inputs(features, row_weights.size());
  for (Eigen::Index row = 0; row < inputs.cols(); ++row) {
    for (Eigen::Index i = 0; i < features; ++i) inputs(i, row) = standard.clipped(rows.row(row), i);
  }
  Eigen::MatrixXf weights(features, units);
  Eigen::ArrayXf biases(units);
  Eigen::ArrayXf outputs(units);
  for (Eigen::Index i = 0; i < units; ++i) {
    const Perceptron::Unit& unit = form.units()[i];
    weights.col(i) = Eigen::VectorXf::Map(unit.weights.data(), features);
    biases(i) = unit.bias;
    outputs(i) = unit.output;
  }
  // The slope of the sigmoid at x is e / (1 + e)², with e = exp(-|x|).
  Eigen::ArrayXXf gains = weights.transpose() * inputs;
  gains.colwise() += biases;
  gains = (-gains.abs().min(kSaturated)).exp();
  gains = ((gains / (1 + gains).square()).colwise() * outputs).rowwise() * row_weights.transpose();
  weights.array().colwise() *= Eigen::ArrayXf::Map(standard.scales.data(), features);
  Eigen::MatrixXf::Map(slopes.row(0).data(), features, inputs.cols()).noalias() =
      weights * gains.matrix();
}

}  // namespace

Form white_box_guide(const Model& model, const std::vector<RunWindows>& runs, uint64_t seed) {
  const Form::Variant& form = model.detector.variant();
  if (std::holds_alternative<Linear>(form) || std::holds_alternative<Perceptron>(form) ||
      model.plan.windowing.sequences) {
    return model.detector;
  }
  const Matrix seen = gather_examples(runs, kMostPerClass, by_label).rows;
  const Standardiser standard = fit_standardiser(seen);
  Examples answers{Matrix(seen.columns())};
  Random random(seed);
  std::vector<float> row(seen.columns());
  for (size_t copy = 0; copy <= kNoisyCopies; ++copy) {
    for (size_t index = 0; index < seen.rows(); ++index) {
      for (size_t i = 0; i < row.size(); ++i) {
        const double deviations = (random.uniform() - 0.5) * static_cast<double>(copy);
        row[i] = seen.row(index)[i] +
                 (standard.scales[i] > 0 ? static_cast<float>(deviations) / standard.scales[i] : 0);
      }
      answers.add(row, is_flagged(model, row));
    }
  }
  return fit("mlp", answers, seed);
}

Form proxy_of(const Model& model, std::vector<RunWindows> runs, uint64_t seed) {
  for (RunWindows& run : runs) {
    for (size_t i = 0; i < run.labels.size(); ++i)
      run.labels[i] = is_flagged(model, run.features.row(i));
  }
  return fit(model.plan.windowing.sequences ? "lstm" : "logistic",
             gather_examples(runs, kMostPerClass, by_label), seed);
}

Matrix slopes_of(const Form& guide, const Judgement& judgement) {
  const Features& features = judgement.features;
  Matrix slopes(features.columns(), features.vectors().rows());
  const auto weight_of = [&](size_t window) {
    return features.rows() == 1 ? 1 : std::fmax(0, sigmoid(judgement.log_odds[window]));
  };
  if (const auto* network = std::get_if<Perceptron>(&guide.variant())) {
    Eigen::ArrayXf weights(features.rows());
    for (Eigen::Index i = 0; i < weights.size(); ++i) weights(i) = static_cast<float>(weight_of(i));
    network_slopes(*network, features.vectors(), weights, slopes);
    return slopes;
  }
  for (size_t window = 0; window < features.rows(); ++window) {
    const double weight = weight_of(window);
    const auto add = [&](std::span<const float> more, size_t row) {
      for (size_t i = 0; i < more.size(); ++i)
        slopes.row(row)[i] += static_cast<float>(weight * more[i]);
    };
    if (const auto* linear = std::get_if<Linear>(&guide.variant())) {
      add(linear->weights(), window);
    } else if (const auto* lstm = std::get_if<Lstm>(&guide.variant())) {
      const Matrix steps = lstm->gradient({features.row(window), features.columns()});
      for (size_t i = 0; i < steps.rows(); ++i)
        add(steps.row(i), judgement.windows[window].begin + i);
    }
  }
  return slopes;
}

}  // namespace telltale
