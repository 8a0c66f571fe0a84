#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "features/spectra/frames.h"

namespace telltale {
namespace {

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

std::unique_ptr<FrameSource> rates_of(const Recording& rows, const FramePlan& plan) {
  return std::make_unique<Rates>(rows, plan);
}

}  // namespace telltale
