// The members of `Lstm` that follow the margin back to the inputs.
#include <cmath>

#include "models/lstm.h"
#include "models/lstm/passes.h"

namespace telltale {
namespace {

/// The straight way from mean rows, at share 0, to a sequence, at share 1.
class Path {
 public:
  Path(const Lstm& form, const Sequence& sequence)
      : form_(form),
        sequence_(sequence),
        transposed_(form.weights()),
        backward_(form.weights(), transposed_) {
    form.check(sequence);
  }

  double margin(float share) { return form_.weights().bias() + pool(share).value(); }

  /// Adds `weight` × the slopes by the standardised inputs. Each chunk runs twice, so that one tape
  /// serves any length.
  void add_slopes(float share, double weight, Matrix& slopes) {
    const lstm::Pool whole = pool(share);
    const size_t chunks = lstm::chunk_count(sequence_.steps());
    for (size_t chunk = 0; chunk < chunks; ++chunk) {
      if (chunks > 1) run(chunk, share);
      backward_.run(whole, {.margin = weight}, tape_);
      backward_.add_input_slopes(tape_, slopes.row(tape_.chunk.first).data());
    }
  }

 private:
  lstm::Pool run(size_t chunk, float share) {
    lstm::load(form_.standard(), form_.weights(), sequence_, chunk, tape_);
    for (float& input : tape_.inputs) input *= share;
    return lstm::forward(form_.weights(), tape_);
  }

  lstm::Pool pool(float share) {
    lstm::Pool whole;
    for (size_t i = 0; i < lstm::chunk_count(sequence_.steps()); ++i) whole.add(run(i, share));
    return whole;
  }

  const Lstm& form_;
  Sequence sequence_;
  lstm::Transposed transposed_;
  lstm::Backward backward_;
  lstm::Tape tape_;
};

}  // namespace

Matrix Lstm::gradient(const Sequence& sequence) const {
  Matrix slopes(feature_count(), sequence.steps());
  Path(*this, sequence).add_slopes(1, 1, slopes);
  for (size_t step = 0; step < sequence.steps(); ++step) {
    const auto row = sequence.row(step);
    for (size_t i = 0; i < row.size(); ++i) {
      const bool is_flat = std::isnan(row[i]) || std::abs(standard_(row, i)) > Standardiser::kClip;
      slopes.row(step)[i] *= is_flat ? 0 : standard_.scales[i];
    }
  }
  return slopes;
}

Lstm::Attribution Lstm::attribute_steps(const Sequence& sequence) const {
  constexpr int kPoints = 24;
  Path path(*this, sequence);
  Attribution result{Matrix(feature_count(), sequence.steps()), path.margin(0)};
  for (int point = 0; point < kPoints; ++point) {
    path.add_slopes((point + 0.5F) / kPoints, 1.0 / kPoints, result.contributions);
  }

  double missed = path.margin(1) - result.baseline;
  double size = 0;
  for (size_t step = 0; step < sequence.steps(); ++step) {
    for (size_t i = 0; float& contribution : result.contributions.row(step)) {
      contribution *= standard_.clipped(sequence.row(step), i++);
      missed -= contribution;
      size += std::abs(contribution);
    }
  }
  // So few points miss a little of the integral, which the contributions share by their size.
  for (size_t step = 0; size > 0 && step < sequence.steps(); ++step) {
    for (float& contribution : result.contributions.row(step)) {
      contribution += static_cast<float>(missed * std::abs(contribution) / size);
    }
  }
  return result;
}

double Lstm::attribute(const Sequence& sequence, std::span<double> contributions) const {
  const Attribution shares = attribute_steps(sequence);
  for (size_t step = 0; step < sequence.steps(); ++step) {
    for (size_t i = 0; const float share : shares.contributions.row(step)) {
      contributions[i++] += share;
    }
  }
  return shares.baseline;
}

}  // namespace telltale
