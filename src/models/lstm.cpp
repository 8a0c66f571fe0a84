#include "models/lstm.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "models/lstm/passes.h"

namespace telltale {
namespace {

lstm::Weights checked_weights(const Standardiser& standard, size_t hidden,
                              std::span<const float> parameters) {
  // Far above any trained weight, and far below one whose sums could overflow.
  constexpr float kMaxWeight = 1e6;
  const auto modest = [](float value) { return std::abs(value) <= kMaxWeight; };
  if (hidden > 0 && hidden <= Lstm::kMaxHidden && hidden % lstm::kLanes == 0 &&
      standard.fits(standard.centers.size()) &&
      standard.centers.size() * hidden < parameters.size() &&
      std::ranges::all_of(parameters, modest)) {
    lstm::Weights weights(standard.centers.size(), hidden);
    if (weights.count() == parameters.size()) {
      std::ranges::copy(parameters, weights.values.begin());
      return weights;
    }
  }
  throw Error("an LSTM form is malformed");
}

/// Runs each chunk of a sequence, and hands `visit` its tape and its pool.
template <typename Visit>
void run_chunks(const Lstm& form, const Sequence& sequence, Visit visit) {
  form.check(sequence);
  thread_local lstm::Tape tape;
  for (size_t chunk = 0; chunk < lstm::chunk_count(sequence.steps()); ++chunk) {
    lstm::load(form.standard(), form.weights(), sequence, chunk, tape);
    visit(tape, lstm::forward(form.weights(), tape));
  }
}

}  // namespace

Lstm::Lstm(Standardiser standard, size_t hidden, std::span<const float> parameters)
    : standard_(std::move(standard)), weights_(checked_weights(standard_, hidden, parameters)) {}

void Lstm::check(const Sequence& sequence) const {
  if (sequence.steps() == 0) throw Error("an LSTM cannot score a sequence of no steps");
  if (sequence.features() != feature_count()) {
    throw Error(fmt::format("an LSTM of {} features cannot score a sequence of {}", feature_count(),
                            sequence.features()));
  }
}

float Lstm::margin(const Sequence& sequence) const {
  lstm::Pool whole;
  run_chunks(*this, sequence, [&](const lstm::Tape&, const lstm::Pool& pool) { whole.add(pool); });
  return static_cast<float>(weights_.bias() + whole.value());
}

void Lstm::margins(const Matrix& rows, std::span<float> out) const { score_each(*this, rows, out); }

std::vector<float> Lstm::evidence(const Sequence& sequence) const {
  std::vector<float> result;
  result.reserve(sequence.steps());
  run_chunks(*this, sequence, [&](const lstm::Tape& tape, const lstm::Pool&) {
    for (size_t step = tape.chunk.lead; step < tape.chunk.steps; ++step) {
      result.push_back(weights_.bias() + tape.heads[step][0] + tape.heads[step][1]);
    }
  });
  return result;
}

void Lstm::mark_used(std::vector<bool>& used) const {
  for (size_t i = 0; i < feature_count(); ++i) {
    const bool weighs = std::ranges::any_of(weights_.input(i), [](float w) { return w != 0; });
    used[i] = used[i] || (weighs && standard_.scales[i] != 0);
  }
}

Lstm Lstm::keep(std::span<const uint32_t> features) const {
  std::vector<float> kept;
  for (const uint32_t feature : features)
    std::ranges::copy(weights_.input(feature), std::back_inserter(kept));
  std::ranges::copy(parameters().subspan(feature_count() * weights_.width()),
                    std::back_inserter(kept));
  return {standard_.keep(features), hidden(), kept};
}

}  // namespace telltale
