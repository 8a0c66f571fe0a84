#include "export/onnx/cases.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "features/extractor.h"

namespace telltale::exporting::onnx {
namespace {

/// Long runs of many inputs get fewer cases than were asked for.
constexpr size_t kMostNumbers = size_t{1} << 22;
/// A made-up run may fill several of an LSTM's chunks.
constexpr size_t kLongestMadeUpRun = 200;

Frame part_of(const Frame& frame, Window window) {
  Frame part{.steps = window.size(), .duration_s = frame.duration_s};
  for (size_t i = 0; i < frame.values.size() / frame.steps; ++i)
    std::ranges::copy(frame.input(i).subspan(window.begin, part.steps),
                      std::back_inserter(part.values));
  if (!frame.edges_s.empty())
    part.edges_s.assign(&frame.edges_s[window.begin], &frame.edges_s[window.end] + 1);
  return part;
}

/// What `Needs::lacks` asks of a whole run's values.
bool has_enough(const Needs& needs, const Frame& run) {
  size_t counted = 0;
  for (size_t i = 0; i < needs.coverage.size(); ++i) {
    const bool has_it = !std::ranges::all_of(run.input(i), is_missing);
    if (!has_it && needs.coverage[i] > 0) return false;
    counted += has_it;
  }
  const auto is_active = [](double value) { return std::abs(value) > 0; };
  return counted >= needs.fewest_inputs &&
         (!needs.active || std::ranges::any_of(run.values, is_active));
}

/// Some forms add up large terms of either sign. Their scorers do so in floats, in an order that
/// depends on the processor, which no export can follow. Their attributions are in doubles.
double precise_margin(const Form& form, std::span<const float> row) {
  if (!std::holds_alternative<Linear>(form.variant()) &&
      !std::holds_alternative<Perceptron>(form.variant()) &&
      !std::holds_alternative<KernelMachine>(form.variant()))
    return form.margin(row);
  std::vector<double> shares(row.size());
  const double baseline = form.attribute(row, shares);
  return std::accumulate(shares.begin(), shares.end(), baseline);
}

class Maker {
 public:
  explicit Maker(const Model& model) : model_(model), extractor_(model.plan) {}

  void add(const Frame& frame) {
    const Window all{0, frame.steps};
    const bool is_seen = model_.needs.sees(frame, all) &&
                         (!model_.plan.windowing.whole_run() || has_enough(model_.needs, frame));
    const Features features = extractor_.features(frame, {&all, 1});
    const auto log_odds = [&](double margin) {
      return is_seen ? model_.calibration.log_odds(margin) : kMissing;
    };
    numbers.insert(numbers.end(),
                   {static_cast<double>(frame.steps),
                    log_odds(precise_margin(model_.detector, features.row(0))),
                    log_odds(model_.detector.margins(features)[0]), frame.duration_s});
    for (size_t step = 0; step < frame.steps; ++step)
      numbers.push_back(frame.edges_s.empty() ? kMissing
                                              : frame.edges_s[step + 1] - frame.edges_s[step]);
    for (size_t step = 0; step < frame.steps; ++step) {
      for (size_t i = 0; i < inputs(); ++i) numbers.push_back(frame.input(i)[step]);
    }
    ++count;
  }

  Frame made_up() {
    const FeaturePlan& plan = model_.plan;
    Frame frame{.steps = !plan.windowing.whole_run() ? plan.windowing.steps
                         : plan.grid.kind == Grid::Kind::kWhole
                             ? 1
                             : 1 + random_.below(kLongestMadeUpRun)};
    for (size_t i = 0; i < inputs(); ++i) {
      const InputWord word =
          i < model_.words.inputs.size() ? model_.words.inputs[i] : InputWord{24};
      const double usual = std::exp2(word.bits - 3 - 8 * random_.uniform());
      for (size_t step = 0; step < frame.steps; ++step)
        frame.values.push_back(
            std::ldexp(std::round(usual * (0.5 + random_.uniform())), -word.fraction_bits));
    }
    const double step_s = plan.grid.step_s > 0 ? plan.grid.step_s : 1;
    for (size_t edge = 0; edge <= frame.steps; ++edge) frame.edges_s.push_back(edge * step_s);
    frame.duration_s = frame.edges_s.back();
    return frame;
  }

  /// One input, or all of them, become odd: at times, or throughout.
  Frame changed(Frame frame) {
    if (random_.below(4) == 0) frame = part_of(frame, {0, 1 + random_.below(frame.steps)});
    const size_t target = random_.below(4) == 0 ? inputs() : random_.below(inputs());
    const double chance = 1.5 * random_.uniform();
    const std::array factors{kMissing, kMissing, 0.0, 0.5, 3.0, 1e6};
    const double factor = factors[random_.below(factors.size())];
    for (size_t i = 0; i < inputs(); ++i) {
      for (double& value : frame.input(i)) {
        if ((target == i || target == inputs()) && random_.uniform() < chance) value *= factor;
      }
    }
    return frame;
  }

  std::vector<double> numbers;
  size_t count = 0;

 private:
  size_t inputs() const { return model_.plan.graph.inputs().size(); }

  const Model& model_;
  Extractor extractor_;
  Random random_{0};
};

}  // namespace

std::string make_cases(const Job& job, Bundle& bundle) {
  Maker maker(job.model);
  const auto has_room = [&](size_t thirds) {
    return 3 * maker.count < thirds * job.options.vectors &&
           3 * maker.numbers.size() < thirds * kMostNumbers;
  };
  std::vector<Frame> real;
  for (const Frame& frame : job.real) {
    if (frame.steps == 0) continue;
    for (const Window window : job.model.plan.windowing.windows(frame.steps)) {
      if (has_room(2)) maker.add(real.emplace_back(part_of(frame, window)));
    }
  }
  for (size_t i = 0; has_room(3); ++i)
    maker.add(maker.changed(real.empty() || i % 4 == 0 ? maker.made_up() : real[i % real.size()]));
  bundle.vectors = maker.count;
  bundle.real_vectors = real.size();
  return {reinterpret_cast<const char*>(maker.numbers.data()),
          maker.numbers.size() * sizeof(double)};
}

}  // namespace telltale::exporting::onnx
