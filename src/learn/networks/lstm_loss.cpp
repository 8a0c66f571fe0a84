#include "learn/networks/lstm_loss.h"

#include <cmath>

#include "base/statistics.h"

namespace telltale {

double cross_entropy(double margin, bool malicious) {
  const double wrong = malicious ? -margin : margin;
  return std::max(wrong, 0.0) + std::log1p(std::exp(-std::abs(wrong)));
}

std::span<lstm::Tape> LstmLoss::load(const Standardiser& standard, const lstm::Weights& weights,
                                     const Sequence& sequence, std::span<const Pick> picks) {
  if (tapes_.size() < picks.size()) tapes_.resize(picks.size());
  for (size_t i = 0; i < picks.size(); ++i) {
    lstm::load(standard, weights, sequence, picks[i].chunk, tapes_[i]);
  }
  return std::span(tapes_).first(picks.size());
}

double LstmLoss::add_gradient(const lstm::Weights& weights, lstm::Backward& backward,
                              std::span<Pick> picks, bool malicious, const LstmSettings& settings,
                              double share, lstm::Weights& gradient) {
  lstm::Pool whole;
  double picked_steps = 0;
  for (size_t i = 0; i < picks.size(); ++i) {
    picks[i].pool = lstm::forward(weights, tapes_[i]);
    whole.add(picks[i].pool, picks[i].copies);
    picked_steps += picks[i].pool.steps;
  }
  const double margin = weights.bias() + whole.value();
  const double margin_slope = share * (sigmoid(margin) - (malicious ? 1 : 0));
  const double jump_weight = share * settings.smoothness / 2 / whole.steps;
  // Copies do not count here, or the one chunk that holds an event would hardly feel it.
  const double loudness = share * settings.sparsity / picked_steps;

  gradient.bias() += static_cast<float>(margin_slope);
  double penalty = 0;
  for (size_t i = 0; i < picks.size(); ++i) {
    const double copies = picks[i].copies;
    penalty +=
        backward.run(whole, {copies * margin_slope, copies * jump_weight, loudness}, tapes_[i]);
    backward.add_weight_slopes(tapes_[i], gradient);
  }
  return cross_entropy(margin, malicious) + penalty / share;
}

}  // namespace telltale
