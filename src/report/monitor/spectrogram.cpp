#include "report/monitor/spectrogram.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace telltale {
namespace {

class DrawnCapture : public Capture {
 public:
  DrawnCapture(std::unique_ptr<Capture> capture, Spectrogram& picture)
      : capture_(std::move(capture)),
        picture_(picture),
        window_(std::clamp<size_t>(std::bit_floor(static_cast<size_t>(info().sample_rate_hz / 100)),
                                   64, 2048)),
        stft_({window_}) {
    picture = {info(), info().is_complex ? -info().sample_rate_hz / 2 : 0,
               info().sample_rate_hz / static_cast<double>(window_)};
  }

  size_t read(std::span<Iq> samples) override {
    const size_t count = capture_->read(samples);
    for (const Iq sample : samples.first(count)) {
      pending_.push_back(sample);
      if (pending_.size() == window_) draw();
    }
    return count;
  }

  const CaptureInfo& info() const override { return capture_->info(); }

 private:
  void draw() {
    const double begin_s = drawn_ / picture_.bin_hz;
    const double end_s = ++drawn_ / picture_.bin_hz;
    const float level =
        std::reduce(pending_.begin(), pending_.end()).real() / static_cast<float>(window_);
    const bool is_complex = info().is_complex;
    for (Iq& sample : pending_) sample -= is_complex ? 0 : level;
    const std::span<const float> magnitudes = stft_(pending_);
    pending_.clear();
    if (!std::isfinite(magnitudes[0] * magnitudes[0])) return;
    std::vector<float> powers(is_complex ? window_ : window_ / 2);
    for (size_t i = 0; i < powers.size(); ++i) {
      const float magnitude = magnitudes[is_complex ? (i + window_ / 2) % window_ : i];
      powers[i] = magnitude * magnitude;
    }
    picture_.powers.add(begin_s, end_s, powers);
    if (!is_complex) picture_.levels.add(begin_s, end_s, {&level, 1});
  }

  std::unique_ptr<Capture> capture_;
  Spectrogram& picture_;
  size_t window_;
  Stft stft_;
  std::vector<Iq> pending_;
  double drawn_ = 0;
};

}  // namespace

std::unique_ptr<Capture> drawn_into(std::unique_ptr<Capture> capture, Spectrogram& picture) {
  return std::make_unique<DrawnCapture>(std::move(capture), picture);
}

}  // namespace telltale
