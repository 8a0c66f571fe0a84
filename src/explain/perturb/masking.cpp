#include "explain/perturb/masking.h"

#include <algorithm>

#include "explain/places.h"
#include "models/lstm/masker.h"

namespace telltale {
namespace {

/// Moves the masked features that share of the way to their typical values.
void fade(std::span<float> row, const Mask& mask, const Model& model, float share) {
  const auto move = [&](size_t i) {
    const bool jumps = share >= 1 || is_missing(row[i] - model.typical[i]);
    row[i] = jumps ? model.typical[i] : std::lerp(row[i], model.typical[i], share);
  };
  for (const uint32_t feature : mask.features) move(feature);
  for (size_t i = 0; mask.features.empty() && i < row.size(); ++i) move(i);
}

/// A sequence model of whole runs.
class SequenceMasking : public Masking {
 public:
  SequenceMasking(const Model& model, const Lstm& form, const Judgement& judgement)
      : calibration_(model.calibration),
        masker_(form, judgement.features.vectors(), model.typical) {
    frame = judgement.frame;
    samples_per_part = 16;
    for (const float margin : form.evidence(judgement.features.vectors())) {
      timeline.push_back(calibration_.log_odds(margin));
    }
  }

  double evidence(std::span<const Mask> masks) override {
    masks_.clear();
    for (const Mask& mask : masks)
      masks_.push_back({mask.steps.begin, mask.steps.size(), mask.features});
    return calibration_.log_odds(masker_.margin(masks_));
  }

 private:
  Calibration calibration_;
  LstmMasker masker_;
  std::vector<LstmMasker::Mask> masks_;
};

/// A windowed model. Only the windows of its incidents are scored again.
class WindowMasking : public Masking {
 public:
  WindowMasking(const Model& model, const Judgement& judgement)
      : model_(model), judgement_(judgement) {
    frame = judgement.frame;
    finest = model.plan.windowing.sequences ? 1 : model.plan.windowing.hop;
    for (size_t i = 0; i < judgement.windows.size(); ++i) {
      timeline.resize(judgement.windows[i].end, judgement.log_odds[i]);
    }
    const size_t telling = judgement.telling_window;
    std::vector<Episode> episodes = judgement.incidents;
    if (episodes.empty()) episodes = {{telling, telling}};
    for (const Episode& episode : episodes) {
      for (size_t i = episode.first; i <= episode.last; ++i) {
        if (!is_missing(judgement.log_odds[i])) windows_.push_back(i);
      }
    }
    std::ranges::sort(windows_);
    for (const size_t i : windows_) unmasked_ += judgement.log_odds[i];
    hidden_log_odds_.assign(judgement.windows.size(), kMissing);
  }

  double evidence(std::span<const Mask> masks) override {
    touches_.clear();
    for (const Mask& mask : masks) {
      auto window = std::ranges::upper_bound(windows_, mask.steps.begin, {},
                                             [&](size_t i) { return judgement_.windows[i].end; });
      for (; window != windows_.end() && judgement_.windows[*window].begin < mask.steps.end;
           ++window) {
        touches_.emplace_back(*window, &mask);
      }
    }
    std::ranges::sort(touches_);
    double sum = unmasked_;
    for (auto first = touches_.begin(); first != touches_.end();) {
      const auto last =
          std::ranges::upper_bound(first, touches_.end(), first->first, {}, &Touch::first);
      sum += log_odds({first, last}) - judgement_.log_odds[first->first];
      first = last;
    }
    return model_.test.window_weight * sum;
  }

 private:
  using Touch = std::pair<size_t, const Mask*>;

  double log_odds(std::span<const Touch> touches) {
    const size_t index = touches[0].first;
    const Window window = judgement_.windows[index];
    const auto overlap = [&](const Mask& mask) {
      return Window{std::max(mask.steps.begin, window.begin) - window.begin,
                    std::min(mask.steps.end, window.end) - window.begin};
    };
    size_t hidden = 0;
    for (const auto& [_, mask] : touches)
      hidden += mask->features.empty() ? overlap(*mask).size() : 0;
    const bool is_all_hidden = hidden == window.size();
    if (is_all_hidden && !is_missing(hidden_log_odds_[index])) return hidden_log_odds_[index];

    const std::span<const float> features = judgement_.features.row(index);
    row_.assign(features.begin(), features.end());
    const size_t width = model_.typical.size();
    const auto share = [&](size_t steps) {
      return static_cast<float>(steps) / static_cast<float>(window.size());
    };
    if (!model_.plan.windowing.sequences && hidden > 0) fade(row_, {}, model_, share(hidden));
    for (const auto& [_, mask] : touches) {
      const Window steps = overlap(*mask);
      if (model_.plan.windowing.sequences) {
        for (size_t step = steps.begin; step < steps.end; ++step) {
          fade(std::span(row_).subspan(step * width, width), *mask, model_, 1);
        }
      } else if (!mask->features.empty()) {
        fade(row_, *mask, model_, 1);
      }
    }
    const double result = model_.calibration.log_odds(model_.detector.margin(row_));
    if (is_all_hidden) hidden_log_odds_[index] = result;
    return result;
  }

  const Model& model_;
  const Judgement& judgement_;
  std::vector<size_t> windows_;
  double unmasked_ = 0;
  std::vector<double> hidden_log_odds_;  ///< Of each window with all of it hidden, once known.
  std::vector<Touch> touches_;
  std::vector<float> row_;
};

/// A model of one feature vector for a whole run. Hidden steps are left out of the strongest
/// features; the others would cost much and change little.
class RunMasking : public Masking {
 public:
  RunMasking(const Model& model, const Recording& recording, const Judgement& judgement,
             std::vector<uint32_t> strongest)
      : model_(model),
        features_(judgement.features.row(0)),
        strongest_(std::move(strongest)),
        plan_{model.plan.grid, {}, model.plan.graph.keep(strongest_)},
        extractor_(plan_),
        whole_(stepped_frame(plan_, recording)) {
    frame = stepped_frame(model.plan, recording);
    most_parts = 32;
    samples_per_part = 4;
    finest = std::max<size_t>(1, frame.steps / 1024);
  }

  double evidence(std::span<const Mask> masks) override {
    std::vector<float> row(features_.begin(), features_.end());
    if (std::ranges::any_of(masks, [](const Mask& mask) { return mask.features.empty(); })) {
      masked_ = whole_;
      for (const Mask& mask : masks) {
        for (size_t input = 0; mask.features.empty() && input < plan_.graph.inputs().size();
             ++input) {
          std::ranges::fill(masked_.input(input).subspan(mask.steps.begin, mask.steps.size()),
                            kMissing);
        }
      }
      const Features left = extractor_.features(masked_, std::array{Window{0, masked_.steps}});
      for (size_t i = 0; i < strongest_.size(); ++i) {
        const float value = left.row(0)[i];
        const uint32_t feature = strongest_[i];
        if (!is_missing(row[feature]))
          row[feature] = is_missing(value) ? model_.typical[feature] : value;
      }
    }
    for (const Mask& mask : masks) {
      if (!mask.features.empty()) fade(row, mask, model_, 1);
    }
    return model_.calibration.log_odds(model_.detector.margin(row));
  }

 private:
  const Model& model_;
  std::span<const float> features_;
  std::vector<uint32_t> strongest_;
  FeaturePlan plan_;
  Extractor extractor_;
  Frame whole_;
  Frame masked_;
};

}  // namespace

std::unique_ptr<Masking> masking_of(const Model& model, const Recording& recording,
                                    const Judgement& judgement, std::vector<uint32_t> strongest) {
  if (!model.plan.windowing.whole_run()) return std::make_unique<WindowMasking>(model, judgement);
  if (const auto* lstm = std::get_if<Lstm>(&model.detector.variant())) {
    return std::make_unique<SequenceMasking>(model, *lstm, judgement);
  }
  return std::make_unique<RunMasking>(model, recording, judgement, std::move(strongest));
}

}  // namespace telltale
