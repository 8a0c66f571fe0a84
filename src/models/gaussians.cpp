#include "models/gaussians.h"

#include <cmath>

#include "base/error.h"
#include "models/parts.h"

namespace telltale {

Gaussians::Gaussians(Standardiser benign, Standardiser malicious)
    : benign_(std::move(benign)),
      malicious_(std::move(malicious)),
      offsets_(benign_.scales.size()) {
  const bool fit = benign_.fits(feature_count()) && malicious_.fits(feature_count());
  for (size_t i = 0; fit && i < feature_count(); ++i) {
    if (benign_.scales[i] == 0 && malicious_.scales[i] == 0) continue;
    offsets_[i] = std::log(malicious_.scales[i]) - std::log(benign_.scales[i]);
  }
  if (!fit || !all_finite(offsets_)) throw Error("a Gaussian form is malformed");
}

float Gaussians::term(std::span<const float> row, size_t feature) const {
  if (std::isnan(row[feature])) return 0;
  const float from_benign = benign_.clipped(row, feature);
  const float from_malicious = malicious_.clipped(row, feature);
  return offsets_[feature] + (from_benign * from_benign - from_malicious * from_malicious) / 2;
}

float Gaussians::margin(std::span<const float> row) const {
  double sum = 0;
  for (size_t i = 0; i < feature_count(); ++i) sum += term(row, i);
  return static_cast<float>(sum);
}

void Gaussians::margins(const Matrix& rows, std::span<float> out) const {
  score_each(*this, rows, out);
}

double Gaussians::attribute(std::span<const float> row, std::span<double> contributions) const {
  for (size_t i = 0; i < feature_count(); ++i) contributions[i] += term(row, i);
  return 0;
}

}  // namespace telltale
