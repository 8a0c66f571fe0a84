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
        Known& known = known_.emplace_back(Known{peak_of(lines)});
        for (size_t band = 0; band < lines.size(); ++band) {
          if (lines[band] > 0) known.bands.push_back(band);
        }
      }
    }
  }

  void score(const SignalFrame& frame, StateScores& scores) override {
    scores.is_blind = frame.is_blind || frame.values[bands_.upper(0)] < monitor_.least_carrier;
    if (scores.is_blind) return;
    scores.of_program.resize(networks_.size());
    for (size_t i = 0; i < networks_.size(); ++i) {
      const std::span<const float> outputs = networks_[i](frame.values);
      scores.of_program[i].assign(outputs.begin(), outputs.end());
    }
    fold(frame.values);
    const float strongest_known = explain(scores);
    follow_steady_lines();
    find_foreign(strongest_known, scores.foreign);
  }

 private:
  struct Known {
    size_t strongest;
    std::vector<size_t> bands;
    size_t frames_to_fade = 0;
  };

  struct Steady {
    size_t band;
    float power;
    size_t misses = 0;
  };

  /// A loop modulates the carrier, and so shows on both sides; interference shows on one.
  void fold(const std::vector<float>& values) {
    folded_.resize(bands_.count());
    for (size_t band = 0; band < folded_.size(); ++band) {
      const auto [less, more] = std::minmax(values[bands_.lower(band)], values[bands_.upper(band)]);
      folded_[band] = monitor_.has_both_sidebands ? less : more;
    }
  }

  /// Raises the ceiling by the states that may be running. Returns their strongest line's power.
  float explain(const StateScores& scores) {
    constexpr size_t kFadingFrames = 3;
    constexpr float kMargin = 4;
    ceiling_ = monitor_.ceiling;
    float strongest = 0;
    auto known = known_.begin();
    for (size_t i = 0; i < networks_.size(); ++i) {
      const MonitoredProgram& program = monitor_.programs[i];
      for (size_t state = 0; state < program.lines.size(); ++state, ++known) {
        if (scores.of_program[i][state] > program.graph.states[state].possible_above)
          known->frames_to_fade = kFadingFrames;
        if (known->frames_to_fade == 0) continue;
        --known->frames_to_fade;
        const std::vector<float>& lines = program.lines[state];
        float gain = 0;
        for (const size_t band : known->bands) {
          if (2 * lines[band] < lines[known->strongest]) continue;
          gain = std::max(gain, folded_[band] / lines[known->strongest]);
          strongest = std::max(strongest, folded_[band] * widths_[band]);
        }
        for (const size_t band : known->bands)
          ceiling_[band] += kMargin * std::max(1.0F, gain) * lines[band];
      }
    }
    return strongest;
  }

  /// A line that has been there from the first frame on is another transmitter's.
  void follow_steady_lines() {
    constexpr size_t kReach = 3;
    constexpr size_t kMostMisses = 3;
    for (size_t band = kReach; is_first_frame_ && band + kReach < folded_.size(); ++band) {
      if (is_line(band, monitor_.ceiling)) steady_.push_back({band, folded_[band]});
    }
    is_first_frame_ = false;
    std::erase_if(steady_, [&](Steady& line) {
      if (folded_[line.band] < line.power / 4)  // It drifts, and is not just beside a stronger one.
        line.band += peak_of(std::span(folded_).subspan(line.band - 1, 3)) - 1;
      line.band = std::clamp(line.band, kReach, folded_.size() - 1 - kReach);
      line.misses = folded_[line.band] > monitor_.ceiling[line.band] ? 0 : line.misses + 1;
      std::fill_n(&ceiling_[line.band - kReach], 2 * kReach + 1, HUGE_VALF);
      return line.misses > kMostMisses;
    });
  }

  bool is_line(size_t band, const std::vector<float>& ceiling) const {
    const float power = folded_[band];
    return power > ceiling[band] && power >= folded_[band - 1] && power > folded_[band + 1];
  }

  void find_foreign(float strongest_known, std::vector<size_t>& foreign) const {
    // Fainter lines may be harmonics that training did not see, or products of two known loops.
    constexpr float kLeastShare = 0.1F;
    constexpr size_t kMostLines = 8;
    foreign.clear();
    for (size_t band = Bands::kFirstUsable; band + 1 < folded_.size(); ++band) {
      if (is_line(band, ceiling_) &&
          folded_[band] * widths_[band] > kLeastShare * strongest_known) {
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
  std::vector<float> folded_;
  std::vector<float> ceiling_;
  std::vector<Steady> steady_;
  bool is_first_frame_ = true;
};

}  // namespace

std::unique_ptr<StateScorer> spectrum_scorer(const Monitor& monitor) {
  return std::make_unique<SpectrumScorer>(monitor);
}

}  // namespace telltale
