#include "learn/monitor/background.h"

#include <algorithm>

#include "base/normal_noise.h"
#include "base/parallel.h"

namespace telltale {
namespace {

constexpr size_t kNoiseFrames = 96;
/// A line that is absent from this share of a run's frames is not steady.
constexpr double kLowShare = 0.1;

class WhiteNoise : public Capture {
 public:
  explicit WhiteNoise(const FramePlan& plan)
      : info_{.sample_rate_hz = plan.sample_rate_hz, .is_complex = plan.is_complex} {}

  size_t read(std::span<Iq> samples) override {
    for (Iq& sample : samples) sample = {draw_(), info_.is_complex ? draw_() : 0};
    return samples.size();
  }
  const CaptureInfo& info() const override { return info_; }

 private:
  CaptureInfo info_;
  NormalNoise draw_{Random(0)};
};

float low_of(std::vector<float>& values) {
  const auto low =
      values.begin() + static_cast<ptrdiff_t>(kLowShare * static_cast<double>(values.size()));
  std::ranges::nth_element(values, low);
  return *low;
}

std::vector<float> lows_of(const Take& take, size_t count) {
  constexpr size_t kEnoughFrames = 512;
  std::vector<float> lows(count);
  std::vector<float> values;
  for (size_t i = 0; i < count; ++i) {
    values.clear();
    for (size_t at = 0; at < take.frames.size(); at += 1 + take.frames.size() / kEnoughFrames) {
      if (!take.frames[at].is_blind) values.push_back(take.frames[at].values[i]);
    }
    if (!values.empty()) lows[i] = low_of(values);
  }
  return lows;
}

bool is_mostly_one_state(const Take& take) {
  return std::ranges::any_of(take.visits, [&](const Visit& visit) {
    return visit.end_s - visit.begin_s > (1 - 2 * kLowShare) * take.duration_s;
  });
}

}  // namespace

Background::Background(const Corpus& corpus, const FramePlan& plan) {
  constexpr size_t kNeighbours = 16;
  FramePlan unmoving = plan;
  unmoving.carrier_hz = kMissing;
  unmoving.hop = plan.stft.span();
  WhiteNoise white(plan);
  const auto frames = spectra_of(white, unmoving);
  for (SignalFrame frame; noise.size() < kNoiseFrames && frames->next(frame);)
    noise.push_back(frame.values);

  const size_t count = plan.value_count();
  std::vector<float> means;
  for (size_t first = 0; first < count; first += kNeighbours) {
    const size_t end = std::min(count, first + kNeighbours);
    std::vector<float> values;
    for (const auto& frame : noise)
      values.insert(values.end(), frame.begin() + first, frame.begin() + end);
    double mean = 0;
    double square = 0;
    for (const float value : values) {
      mean += value / static_cast<double>(values.size());
      square += value * value / static_cast<double>(values.size());
    }
    const auto independent =
        static_cast<float>(std::max(1.0, mean * mean / (square - mean * mean)));
    means.resize(end, static_cast<float>(mean));
    low.resize(end, low_of(values) / means.back());
    looks.resize(end, independent);
    rare.resize(end, 1 + 3 / std::sqrt(independent) + 3 / independent);
  }

  levels.resize(corpus.takes.size());
  parallel_for(levels.size(), [&](size_t take) {
    levels[take] = lows_of(corpus.takes[take], count);
    for (size_t i = 0; i < count; ++i)
      levels[take][i] = std::max(means[i], levels[take][i] / low[i]);
  });
  for (size_t take = 0; take < levels.size(); ++take) {
    if (!is_mostly_one_state(corpus.takes[take])) continue;
    for (const std::vector<float>& other : levels) {
      for (size_t i = 0; i < count; ++i) levels[take][i] = std::min(levels[take][i], other[i]);
    }
  }
}

}  // namespace telltale
