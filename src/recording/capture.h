#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/recording.h"

namespace telltale {

/// In-phase and quadrature. A real signal has no imaginary part.
using Iq = std::complex<float>;

/// A named stretch of a run: the state that its program was in.
struct Annotation {
  std::string label;
  double begin_s = 0;
  double end_s = 0;  ///< Infinite if it lasts to the end.
};

struct CaptureInfo {
  std::string name;
  std::string format;       ///< "sigmf", "wav", "cu8", ...
  std::string sample_type;  ///< As SigMF spells it, or "text".
  double sample_rate_hz = kMissing;
  double tuned_hz = kMissing;
  bool is_complex = false;
  size_t channels = 1;  ///< In the file. One of them is read.
  bool simulated = false;
  std::vector<Annotation> annotations;
  std::vector<std::string> warnings;
  /// Once at the end: where and why the samples stop early, or empty.
  std::string cut_short;
};

/// An electromagnetic or power signal. It has far too many samples to be a `Recording`, so it is
/// read once, from start to end.
class Capture {
 public:
  virtual ~Capture() = default;
  /// Fills the start of `samples`, and returns how many came: none only at the end.
  virtual size_t read(std::span<Iq> samples) = 0;
  virtual const CaptureInfo& info() const = 0;
};

/// A run whose states are to be learnt or followed: a capture, or else rows of counts.
struct MonitoredRun {
  std::string name;
  std::string label;
  std::string program;   ///< Of a malicious run, the infected one.
  bool is_alone = true;  ///< No other program ran beside it.
  std::function<std::unique_ptr<Capture>()> open;
  std::optional<Recording> rows;
};

}  // namespace telltale
