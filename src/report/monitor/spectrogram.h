#pragma once

#include <optional>

#include "features/spectra/stft.h"
#include "report/monitor/strip.h"

namespace telltale {

struct Spectrogram {
  CaptureInfo info;
  double lowest_hz = 0;
  double bin_hz = 0;
  Strip powers;  ///< From the lowest frequency up.
  Strip levels;  ///< Of a real signal.
};

/// The same samples, which on their way are drawn into `picture`, so that a pipe is read only once.
std::unique_ptr<Capture> drawn_into(std::unique_ptr<Capture> capture, Spectrogram& picture);

}  // namespace telltale
