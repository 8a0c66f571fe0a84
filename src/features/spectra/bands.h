#pragma once

#include <algorithm>
#include <cmath>

#include "features/spectra/frames.h"

namespace telltale {

/// The frequency axis of a frame, in bins from the carrier. Pooled bands are one bin wide near the
/// carrier and half a percent wide beyond, so that a loop that runs 3% slower moves all its
/// harmonics by six bands, and a frame stays small at any sample rate.
class Bands {
 public:
  /// The carrier's own skirt.
  static constexpr size_t kFirstUsable = 4;

  explicit Bands(const FramePlan& plan)
      : knee_(plan.pools_bins ? 200 : HUGE_VAL),
        count_(static_cast<size_t>(band_at(static_cast<double>(plan.stft.window) / 2))) {}

  /// On each side.
  size_t count() const { return count_; }

  double offset_of(double band) const {
    return band <= knee_ ? band : knee_ * std::exp(band / knee_ - 1);
  }
  double band_at(double offset) const {
    return offset <= knee_ ? offset : knee_ * (1 + std::log(offset / knee_));
  }
  /// In bins.
  double width_of(size_t band) const { return std::max(1.0, offset_of(band) / knee_); }

  // A frame's values go up in frequency: the lower side from its far end, then the upper side.
  size_t lower(size_t band) const { return count_ - 1 - band; }
  size_t upper(size_t band) const { return count_ + band; }
  size_t band_of(size_t index) const {
    return index < count_ ? count_ - 1 - index : index - count_;
  }

 private:
  double knee_;
  size_t count_;
};

}  // namespace telltale
