#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "recording/capture.h"

namespace telltale {

/// Equations 2 and 3 of MarCNNet: the mean magnitude of `averages` transforms, `step` apart.
struct StftShape {
  size_t window = 0;
  size_t step = 0;
  size_t averages = 1;
  bool tapered = true;  ///< By a Hann window, without which a carrier leaks over its sidebands.

  size_t span() const { return window + (averages - 1) * step; }
};

inline constexpr StftShape kPaperStft{40960, 150, 5, false};
inline constexpr size_t kLeastWindow = 16;
inline constexpr size_t kMostFrameSamples = size_t{1} << 24;

/// How a run is cut into frames, and what is measured in each.
struct FramePlan {
  enum class Kind : uint8_t {
    kSpectra,  ///< Power over the noise floor, in `Bands` on both sides of the carrier.
    kLevels,   ///< A signal's level and roughness.
    kRows,     ///< The logarithm of each channel's rate, for each row of a recording.
  };
  Kind kind = Kind::kSpectra;

  double sample_rate_hz = kMissing;
  bool is_complex = false;
  StftShape stft;  ///< Of levels, only the window.
  size_t hop = 0;  ///< Samples from one frame to the next.
  bool pools_bins = true;
  double carrier_hz = kMissing;  ///< Where to look for it first; missing if there is none.

  std::vector<std::string> channels;
  std::vector<double> small_rates;  ///< For each channel: rates below this count as alike.

  double hop_s() const { return static_cast<double>(hop) / sample_rate_hz; }
  double bin_hz() const { return sample_rate_hz / static_cast<double>(stft.window); }
  size_t value_count() const;
};

struct SignalFrame {
  double begin_s = 0;
  double end_s = 0;  ///< Where the next one begins.
  std::vector<float> values;
  bool is_blind = false;         ///< Nothing was measured: the samples are constant or not numbers.
  bool is_all_zero = false;      ///< Of levels.
  double carrier_hz = kMissing;  ///< Of spectra.

  double middle_s() const { return (begin_s + end_s) / 2; }
};

class FrameSource {
 public:
  virtual ~FrameSource() = default;
  virtual bool next(SignalFrame& frame) = 0;
};

// What they read must outlive them. A capture at another rate than the plan's gets frames of the
// same duration, and bands of the same frequencies.
std::unique_ptr<FrameSource> spectra_of(Capture& capture, const FramePlan& plan);
std::unique_ptr<FrameSource> levels_of(Capture& capture, const FramePlan& plan);
std::unique_ptr<FrameSource> rates_of(const Recording& rows, const FramePlan& plan);

inline std::unique_ptr<FrameSource> frames_of(Capture& capture, const FramePlan& plan) {
  return (plan.kind == FramePlan::Kind::kSpectra ? spectra_of : levels_of)(capture, plan);
}

inline constexpr std::string_view kLevelNames[] = {"level", "spread", "roughness"};

/// A channel's values a second; those of levels, and of rows without times, as they are.
std::vector<double> channel_rates(const Recording& rows, size_t channel);

}  // namespace telltale
