#include "features/spectra/sample_window.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace telltale {

SampleWindow::SampleWindow(Capture& capture, size_t span, size_t hop)
    : capture_(capture), span_(span), hop_(hop), buffer_(span + std::max<size_t>(hop, 16384)) {}

std::span<const Iq> SampleWindow::next() {
  if (count_ > 0) start_ += hop_;
  while (filled_ < start_ + span_) {
    if (start_ + span_ > buffer_.size()) {
      const size_t dropped = std::min(start_, filled_);
      std::copy(buffer_.begin() + dropped, buffer_.begin() + filled_, buffer_.begin());
      start_ -= dropped;
      filled_ -= dropped;
    }
    const size_t added = capture_.read(std::span(buffer_).subspan(filled_));
    if (added == 0) return {};
    filled_ += added;
  }
  ++count_;
  return std::span(buffer_).subspan(start_, span_);
}

void SampleWindow::stamp(SignalFrame& frame) const {
  const auto hop = static_cast<double>(hop_);
  const double first =
      static_cast<double>(count_ - 1) * hop + (static_cast<double>(span_) - hop) / 2;
  frame.begin_s = first / capture_.info().sample_rate_hz;
  frame.end_s = (first + hop) / capture_.info().sample_rate_hz;
}

size_t at_rate_of(const Capture& capture, const FramePlan& plan, size_t samples) {
  const CaptureInfo& info = capture.info();
  const double scaled = static_cast<double>(samples) * info.sample_rate_hz / plan.sample_rate_hz;
  if (scaled > kMostFrameSamples) {
    throw Error(fmt::format("{}: at {:g} samples a second, a frame would be too long", info.name,
                            info.sample_rate_hz),
                fmt::format("capture at about {:g}", plan.sample_rate_hz));
  }
  return std::max<size_t>(1, std::lround(scaled));
}

}  // namespace telltale
