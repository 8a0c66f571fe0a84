#include "explain/perturb/masking.h"

#include <algorithm>
#include <map>
#include <optional>

#include "explain/places.h"
#include "models/lstm/masker.h"

namespace telltale {
namespace {

bool hides_steps(const Mask& mask) { return mask.features.empty(); }

/// Moves the masked features that share of the way to their typical values.
void fade(std::span<float> row, const Mask& mask, const Model& model, float share) {
  const auto move = [&](size_t i) {
    const bool jumps = share >= 1 || is_missing(row[i] - model.typical[i]);
    row[i] = jumps ? model.typical[i] : std::lerp(row[i], model.typical[i], share);
  };
  for (const uint32_t feature : mask.features) move(feature);
  for (size_t i = 0; hides_steps(mask) && i < row.size(); ++i) move(i);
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

  std::vector<double> evidence(size_t count, const PerturbationAt& perturbation) override {
    std::vector<double> left(count);
    std::vector<LstmMasker::Mask> masks;
    for (size_t i = 0; i < count; ++i) {
      masks.clear();
      for (const Mask& mask : perturbation(i))
        masks.push_back({mask.steps.begin, mask.steps.size(), mask.features});
      left[i] = calibration_.log_odds(masker_.margin(masks));
    }
    return left;
  }

 private:
  Calibration calibration_;
  LstmMasker masker_;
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
        if (!is_missing(judgement.log_odds[i])) windows_.push_back({i, judgement.windows[i]});
      }
    }
    std::ranges::sort(windows_, {}, &Scored::index);
    for (const Scored& window : windows_) unmasked_ += judgement.log_odds[window.index];
  }

  std::vector<double> evidence(size_t count, const PerturbationAt& perturbation) override {
    constexpr size_t kTermsAtOnce = 1024;
    std::vector<double> left(count, unmasked_);
    Batch batch{Matrix(model_.typical.size())};
    for (size_t i = 0; i < count; ++i) {
      const Perturbation masks = perturbation(i);
      for (const Mask& mask : masks) lay_on_windows(mask);
      for (Scored& window : windows_) {
        if (window.masks.empty()) continue;
        batch.terms.push_back(
            {&left[i], judgement_.log_odds[window.index], score_or_queue(window, batch.rows)});
        window.masks.clear();
        if (batch.terms.size() == kTermsAtOnce) settle(batch);
      }
    }
    settle(batch);
    for (double& sum : left) sum *= model_.test.window_weight;
    return left;
  }

 private:
  struct Scored {
    size_t index;
    Window steps;
    std::vector<Mask> masks;  ///< Of the perturbation in hand, in the window's own steps.
  };
  /// What masks do to one window's log-odds.
  struct Term {
    double* sum;
    double before;
    std::optional<double> after;  ///< Empty while its features wait in the batch's rows.
  };
  struct Batch {
    Matrix rows;
    std::vector<Term> terms;
  };

  void lay_on_windows(const Mask& mask) {
    auto window = std::ranges::upper_bound(windows_, mask.steps.begin, {},
                                           [](const Scored& one) { return one.steps.end; });
    for (; window != windows_.end() && window->steps.begin < mask.steps.end; ++window) {
      const auto [begin, end] = window->steps;
      window->masks.push_back(
          {{std::max(mask.steps.begin, begin) - begin, std::min(mask.steps.end, end) - begin},
           mask.features});
    }
  }

  std::optional<double> score_or_queue(const Scored& window, Matrix& queue) {
    const size_t steps = window.steps.size();
    size_t hidden = 0;
    for (const Mask& mask : window.masks) hidden += hides_steps(mask) ? mask.steps.size() : 0;
    if (hidden == steps && all_hidden_.contains(steps)) return all_hidden_[steps];

    const std::span<const float> features = judgement_.features.row(window.index);
    row_.assign(features.begin(), features.end());
    const bool is_sequence = model_.plan.windowing.sequences;
    if (!is_sequence && hidden > 0)
      fade(row_, {}, model_, static_cast<float>(hidden) / static_cast<float>(steps));
    const size_t width = model_.typical.size();
    for (const Mask& mask : window.masks) {
      if (is_sequence) {
        for (size_t step = mask.steps.begin; step < mask.steps.end; ++step)
          fade(std::span(row_).subspan(step * width, width), mask, model_, 1);
      } else if (!hides_steps(mask)) {
        fade(row_, mask, model_, 1);
      }
    }
    if (!is_sequence && hidden < steps) {
      queue.append(row_);
      return std::nullopt;
    }
    const double log_odds = model_.calibration.log_odds(model_.detector.margin(row_));
    if (hidden == steps) all_hidden_[steps] = log_odds;
    return log_odds;
  }

  void settle(Batch& batch) const {
    const std::vector<float> margins = model_.detector.margins(batch.rows);
    auto margin = margins.begin();
    for (const auto& [sum, before, after] : batch.terms)
      *sum += (after ? *after : model_.calibration.log_odds(*margin++)) - before;
    batch.rows = Matrix(batch.rows.columns());
    batch.terms.clear();
  }

  const Model& model_;
  const Judgement& judgement_;
  std::vector<Scored> windows_;
  double unmasked_ = 0;
  std::map<size_t, double> all_hidden_;  ///< The log-odds of a typical window, by its length.
  std::vector<float> row_;
};

/// Some features of whole runs, in two halves. Hiding a step changes no other step of a series, so
/// only the second half has to be worked out for each perturbation.
struct Halves {
  Halves(const Graph& whole, std::span<const uint32_t> features) {
    for (const Input& input : whole.inputs()) series.graph.input(input);
    const Graph kept = whole.keep(features);
    std::vector<NodeId> ids;  // In the half that has the node.
    for (Node node : kept.nodes()) {
      const bool is_series = kept.is_series(ids.size());
      for (NodeId& argument : node.arguments)
        argument = kept.is_series(argument) == is_series ? ids[argument] : pass_on(ids[argument]);
      Graph& half = (is_series ? series : summaries).graph;
      ids.push_back(node.op == Op::kInput ? half.input(kept.inputs()[node.input]) : half.add(node));
    }
    for (const NodeId output : kept.outputs()) summaries.graph.output(ids[output]);
  }

  /// The inputs of `summaries`, from those of the whole graph.
  Frame series_of(const Frame& frame) const {
    const Features steps = Extractor(series).features(frame, series.windowing.windows(frame.steps));
    Frame result{
        .steps = frame.steps, .duration_s = frame.duration_s, .of_cycles = frame.of_cycles};
    result.values.reserve(steps.columns() * frame.steps);
    for (size_t i = 0; i < steps.columns(); ++i) {
      for (size_t step = 0; step < frame.steps; ++step) result.values.push_back(steps.row(step)[i]);
    }
    return result;
  }

  FeaturePlan series{.windowing = {1, 1}};
  FeaturePlan summaries;

 private:
  /// Makes a series an output of the first half, and returns it as an input of the second.
  NodeId pass_on(NodeId id) {
    const NodeId input = summaries.graph.input({std::to_string(id)});
    if (summaries.graph.inputs().size() > series.graph.outputs().size())
      series.graph.output(series.graph.add(Op::kMean, {id}));
    return input;
  }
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
        halves_(model.plan.graph, strongest_),
        extractor_(halves_.summaries) {
    frame = model.plan.grid.kind == Grid::Kind::kWhole ? stepped_frame(model.plan, recording)
                                                       : judgement.frame;
    series_ = halves_.series_of(frame);
    most_parts = 32;
    samples_per_part = 4;
    finest = std::max<size_t>(1, frame.steps / 1024);
  }

  std::vector<double> evidence(size_t count, const PerturbationAt& perturbation) override {
    Matrix rows(features_.size());
    for (size_t i = 0; i < count; ++i) {
      rows.append(features_);
      const Perturbation masks = perturbation(i);
      if (std::ranges::any_of(masks, hides_steps)) leave_out_steps(masks, rows.row(i));
      for (const Mask& mask : masks) {
        if (!hides_steps(mask)) fade(rows.row(i), mask, model_, 1);
      }
    }
    std::vector<double> left;
    left.reserve(count);
    for (const float margin : model_.detector.margins(rows))
      left.push_back(model_.calibration.log_odds(margin));
    return left;
  }

 private:
  void leave_out_steps(const Perturbation& masks, std::span<float> row) {
    masked_ = series_;
    for (size_t input = 0; input < halves_.summaries.graph.inputs().size(); ++input) {
      for (const Mask& mask : masks) {
        if (!hides_steps(mask)) continue;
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

  const Model& model_;
  std::span<const float> features_;
  std::vector<uint32_t> strongest_;
  Halves halves_;
  Extractor extractor_;
  Frame series_;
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
