#include <algorithm>

#include "base/statistics.h"
#include "features/spectra/bands.h"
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

class Rates : public FrameSource {
 public:
  Rates(const Recording& rows, const FramePlan& plan) : rows_(rows), small_(plan.small_rates) {
    for (const std::string& name : plan.channels) {
      const std::optional<size_t> channel = rows.find_channel(name);
      rates_.push_back(channel ? channel_rates(rows, *channel) : std::vector<double>());
      rates_.back().resize(rows.row_count(), kMissing);
    }
  }

  bool next(SignalFrame& frame) override {
    if (row_ == rows_.end_s().size()) return false;
    frame.begin_s = row_ == 0 ? rows_.start_s() : rows_.end_s()[row_ - 1];
    frame.end_s = rows_.end_s()[row_];
    frame.values.clear();
    for (size_t i = 0; i < rates_.size(); ++i)
      frame.values.push_back(static_cast<float>(signed_log(rates_[i][row_] / small_[i])));
    frame.is_blind = std::ranges::any_of(frame.values, [](float x) { return !std::isfinite(x); });
    ++row_;
    return true;
  }

 private:
  const Recording& rows_;
  std::vector<double> small_;
  std::vector<std::vector<double>> rates_;
  size_t row_ = 0;
};

}  // namespace

size_t FramePlan::value_count() const {
  if (kind == Kind::kSpectra) return 2 * Bands(*this).count();
  return kind == Kind::kLevels ? std::size(kLevelNames) : channels.size();
}

std::vector<double> channel_rates(const Recording& rows, size_t channel) {
  std::vector<double> rates(rows.values(channel).begin(), rows.values(channel).end());
  const std::span<const double> end_s = rows.end_s();
  if (rows.channels()[channel].kind != ChannelKind::kCount || end_s.empty() ||
      rows.columns().rows_are_sample_groups) {
    return rates;
  }
  for (size_t row = 0; row < rates.size(); ++row)
    rates[row] /= end_s[row] - (row == 0 ? rows.start_s() : end_s[row - 1]);
  return rates;
}

std::unique_ptr<FrameSource> levels_of(Capture& capture, const FramePlan& plan) {
  return std::make_unique<Levels>(capture, plan);
}

std::unique_ptr<FrameSource> rates_of(const Recording& rows, const FramePlan& plan) {
  return std::make_unique<Rates>(rows, plan);
}

}  // namespace telltale
