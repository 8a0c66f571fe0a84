#include "learn/learners/naive_bayes.h"

#include "learn/standardiser.h"

namespace telltale {

Gaussians fit_naive_bayes(const Examples& examples) {
  // A class in which a feature hardly varies would else make that feature decide everything.
  constexpr float kMostNarrowing = 100;
  const size_t features = examples.rows.columns();
  std::array rows{Matrix(features), Matrix(features)};
  std::array seen{std::vector<uint8_t>(features), std::vector<uint8_t>(features)};
  for (size_t row = 0; row < examples.labels.size(); ++row) {
    const std::span<const float> values = examples.rows.row(row);
    rows[examples.labels[row]].append(values);
    for (size_t i = 0; i < features; ++i) seen[examples.labels[row]][i] |= !std::isnan(values[i]);
  }

  const Standardiser both = fit_standardiser(examples.rows);
  std::array classes{fit_standardiser(rows[0]), fit_standardiser(rows[1])};
  for (size_t i = 0; i < features; ++i) {
    // What one class never showed cannot be compared.
    const float most = (seen[0][i] & seen[1][i]) != 0 ? kMostNarrowing * both.scales[i] : 0;
    for (Standardiser& one : classes) {
      one.scales[i] = one.scales[i] == 0 ? most : std::min(one.scales[i], most);
    }
  }
  return {std::move(classes[0]), std::move(classes[1])};
}

}  // namespace telltale
