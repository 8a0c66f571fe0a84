#include <algorithm>

#include "base/statistics.h"
#include "features/spectra/sample_window.h"

namespace telltale {
namespace {

/// Of quantiles throughout, since the timer's spikes fall in some frames and not in others.
class Levels : public FrameSource {
 public:
  Levels(Capture& capture, const FramePlan& plan)
      : is_complex_(capture.info().is_complex),
        window_(capture, std::max<size_t>(2, at_rate_of(capture, plan, plan.stft.window)),
                at_rate_of(capture, plan, plan.hop)) {}

  bool next(SignalFrame& frame) override {
    const std::span<const Iq> samples = window_.next();
    if (samples.empty()) return false;
    window_.stamp(frame);
    levels_.clear();
    for (const Iq sample : samples)
      levels_.push_back(is_complex_ ? std::abs(sample) : sample.real());
    frame.is_blind = !std::ranges::all_of(levels_, [](double x) { return std::isfinite(x); });
    frame.values.resize(std::size(kLevelNames));
    if (frame.is_blind) return true;

    steps_.clear();
    for (size_t i = 1; i < levels_.size(); ++i)
      steps_.push_back(std::abs(levels_[i] - levels_[i - 1]));
    std::ranges::sort(levels_);
    frame.is_all_zero = levels_.front() == 0 && levels_.back() == 0;
    const double level = quantile_of_sorted(levels_, 0.5);
    // A coarse converter often gives no spread at all.
    const double least = 1e-3 * std::abs(level) + 1e-30;
    const double spread = quantile_of_sorted(levels_, 0.75) - quantile_of_sorted(levels_, 0.25);
    frame.values = {static_cast<float>(level), static_cast<float>(std::log(least + spread)),
                    static_cast<float>(std::log(least + median(steps_)))};
    return true;
  }

 private:
  bool is_complex_;
  SampleWindow window_;
  std::vector<double> levels_;
  std::vector<double> steps_;
};

}  // namespace

std::unique_ptr<FrameSource> levels_of(Capture& capture, const FramePlan& plan) {
  return std::make_unique<Levels>(capture, plan);
}

}  // namespace telltale
