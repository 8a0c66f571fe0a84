#include <algorithm>

#include "features/spectra/bands.h"
#include "features/spectra/stft.h"
#include "models/monitor/inference.h"
#include "models/monitor/state_scorer.h"

namespace telltale {
namespace {

/// The networks see only their own states. Code that hides behind a second copy of its program, or
/// that runs before the first state or after the last, shows only as lines that no state explains.
class SpectrumScorer : public StateScorer {
 public:
  explicit SpectrumScorer(const Monitor& monitor) : monitor_(monitor), bands_(monitor.plan) {
    for (size_t band = 0; band < bands_.count(); ++band)
      widths_.push_back(static_cast<float>(bands_.width_of(band)));
    for (const MonitoredProgram& program : monitor.programs) {
      networks_.emplace_back(program.network);
      for (const std::vector<float>& lines : program.lines) {
        Known& known = known_.emplace_back(Known{&lines, peak_of(lines)});
        for (size_t band = 0; band < lines.size(); ++band) {
          if (lines[band] > 0) known.bands.push_back(band);
        }
      }
    }
  }

  void score(const SignalFrame& frame, StateScores& scores) override {
    scores.is_blind = frame.is_blind || frame.values[bands_.upper(0)] < monitor_.least_carrier;
    if (scores.is_blind) return;
    // In noise, scores are averaged over several frames.
    constexpr float kLeastWeight = 0.3F;
    const float weight =
        std::clamp(frame.values[bands_.upper(0)] / std::max(monitor_.clear_carrier, 1e-9F),
                   kLeastWeight, 1.0F);
    const std::span<const float> powers = no_louder_than_usual(frame.values);
    scores.of_program.resize(networks_.size());
    auto known = known_.begin();
    for (size_t i = 0; i < networks_.size(); ++i) {
      scores.of_program[i].clear();
      for (const float output : networks_[i](powers)) {
        known->score = std::isnan(known->score) ? output : std::lerp(known->score, output, weight);
        if (std::max(output, known->score) > 0) known->frames_to_fade = kFadingFrames;
        scores.of_program[i].push_back(known++->score);
      }
    }
    fold(powers);
    const float strongest_known = explain();
    allow_steady_lines();
    find_foreign(strongest_known, scores.foreign);
  }

 private:
  static constexpr size_t kFadingFrames = 3;

  struct Known {
    const std::vector<float>* lines;
    size_t strongest;
    std::vector<size_t> bands;
    float score = NAN;
    size_t frames_to_fade = 0;
  };

  /// A clearer signal than in training shows faint harmonics that would pass for other loops. So
  /// its lines are turned down, while the noise stays as it is.
  std::span<const float> no_louder_than_usual(std::span<const float> values) {
    constexpr float kNoise = 2;
    const float gain = monitor_.usual_carrier / values[bands_.upper(0)];
    if (monitor_.usual_carrier == 0 || gain > 0.7F) return values;
    quieter_.assign(values.begin(), values.end());
    for (float& value : quieter_) value = std::min(value, kNoise + gain * (value - kNoise));
    return quieter_;
  }

  /// A loop modulates the carrier, and so shows on both sides; interference shows on one.
  void fold(std::span<const float> values) {
    folded_.resize(bands_.count());
    stronger_.resize(bands_.count());
    for (size_t band = 0; band < folded_.size(); ++band) {
      const auto [less, more] = std::minmax(values[bands_.lower(band)], values[bands_.upper(band)]);
      folded_[band] = monitor_.has_both_sidebands ? less : more;
      stronger_[band] = more;
    }
  }

  /// Raises the ceiling by the states that are likely running. Returns their strongest line's
  /// power.
  float explain() {
    constexpr float kMargin = 4;
    ceiling_ = monitor_.ceiling;
    float strongest = 0;
    for (Known& known : known_) {
      if (known.frames_to_fade == 0) continue;
      --known.frames_to_fade;
      const std::vector<float>& lines = *known.lines;
      float gain = 1;
      for (const size_t band : known.bands) {
        if (2 * lines[band] < lines[known.strongest]) continue;
        gain = std::max(gain, folded_[band] / lines[known.strongest]);
        strongest = std::max(strongest, folded_[band] * widths_[band]);
      }
      for (const size_t band : known.bands) ceiling_[band] += kMargin * gain * lines[band];
    }
    return strongest;
  }

  /// A line that has been there from the first frame on, on either side, is another transmitter's.
  /// Its level passes to the next band when it drifts there.
  void allow_steady_lines() {
    constexpr float kSmoothing = 0.25F;
    constexpr float kRecovery = 1.005F;
    constexpr float kNoise = 2;
    constexpr float kMargin = 5;
    if (steady_.empty()) smoothed_ = steady_ = stronger_;
    float below = 0;
    for (size_t band = 0; band + 1 < folded_.size(); ++band) {
      const float near = std::max({below, steady_[band], steady_[band + 1]});
      below = steady_[band];
      smoothed_[band] += kSmoothing * (stronger_[band] - smoothed_[band]);
      steady_[band] = std::min(smoothed_[band], kRecovery * near);
      ceiling_[band] += kMargin * std::max(0.0F, near - kNoise);
    }
  }

  void find_foreign(float strongest_known, std::vector<size_t>& foreign) const {
    // Fainter lines may be harmonics that training did not see, or products of two known loops.
    constexpr float kLeastShare = 0.1F;
    constexpr size_t kMostLines = 8;
    foreign.clear();
    for (size_t band = Bands::kFirstUsable; band + 1 < folded_.size(); ++band) {
      const float power = folded_[band];
      if (power > ceiling_[band] && power >= folded_[band - 1] && power > folded_[band + 1] &&
          power * widths_[band] > kLeastShare * strongest_known) {
        foreign.push_back(band);
      }
    }
    std::ranges::sort(foreign, std::greater(),
                      [&](size_t band) { return folded_[band] * widths_[band]; });
    if (foreign.size() > kMostLines) foreign.resize(kMostLines);
  }

  const Monitor& monitor_;
  Bands bands_;
  std::vector<float> widths_;
  std::vector<cnn::Inference> networks_;
  std::vector<Known> known_;  ///< For each state of each program.
  std::vector<float> quieter_;
  std::vector<float> folded_;
  std::vector<float> stronger_;
  std::vector<float> ceiling_;
  std::vector<float> smoothed_;
  std::vector<float> steady_;
};

}  // namespace

std::unique_ptr<StateScorer> spectrum_scorer(const Monitor& monitor) {
  return std::make_unique<SpectrumScorer>(monitor);
}

}  // namespace telltale
