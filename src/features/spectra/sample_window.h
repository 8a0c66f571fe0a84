#pragma once

#include <span>
#include <vector>

#include "features/spectra/frames.h"

namespace telltale {

/// Slides over a capture in constant memory.
class SampleWindow {
 public:
  SampleWindow(Capture& capture, size_t span, size_t hop);

  /// The next `span` samples, valid until the next call; none at the end.
  std::span<const Iq> next();
  /// Gives the frame the middle `hop` of the latest samples, so that frames tile the time.
  void stamp(SignalFrame& frame) const;

 private:
  Capture& capture_;
  size_t span_;
  size_t hop_;
  std::vector<Iq> buffer_;
  size_t start_ = 0;
  size_t filled_ = 0;
  uint64_t count_ = 0;
};

/// As many samples of the capture as last as long as `samples` of the plan.
size_t at_rate_of(const Capture& capture, const FramePlan& plan, size_t samples);

}  // namespace telltale
