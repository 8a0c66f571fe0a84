#include "features/spectra/carrier.h"

#include <algorithm>

#include "features/spectra/stft.h"

namespace telltale {

ptrdiff_t strongest_bin(std::span<const float> magnitudes, bool is_complex) {
  constexpr ptrdiff_t kMeanBins = 3;
  const ptrdiff_t size = std::ssize(magnitudes);
  if (!is_complex) return kMeanBins + peak_of(magnitudes.subspan(kMeanBins, size / 2 - kMeanBins));
  const auto peak = static_cast<ptrdiff_t>(peak_of(magnitudes));
  return peak < size / 2 ? peak : peak - size;
}

double CarrierFollower::follow(std::span<const float> magnitudes) {
  constexpr ptrdiff_t kDriftBins = 4;
  constexpr ptrdiff_t kFirstSearchParts = 50;
  constexpr float kFarStronger = 3;
  const auto at = [&](ptrdiff_t bin) { return magnitude_at(magnitudes, bin); };

  const ptrdiff_t reach =
      kDriftBins + (is_locked_ ? 0 : std::ssize(magnitudes) / kFirstSearchParts);
  const ptrdiff_t last = std::lround(bin_);
  ptrdiff_t peak = last;
  for (ptrdiff_t bin = last - reach; bin <= last + reach; ++bin)
    peak = at(bin) > at(peak) ? bin : peak;
  const ptrdiff_t strongest = strongest_bin(magnitudes, is_complex_);
  if (at(strongest) > kFarStronger * at(peak)) peak = strongest;
  is_locked_ = true;

  // Exact for one tone under a Hann window.
  const double weight = at(peak - 1) + 2 * at(peak) + at(peak + 1);
  const double shift = weight > 0 ? 2 * (at(peak + 1) - at(peak - 1)) / weight : 0;
  return bin_ = static_cast<double>(peak) + std::clamp(shift, -0.5, 0.5);
}

}  // namespace telltale
