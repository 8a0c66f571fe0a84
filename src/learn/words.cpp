#include "learn/words.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/statistics.h"
#include "integer/lower.h"
#include "integer/samples.h"
#include "models/judge.h"

namespace telltale {
namespace {

constexpr int kHeadroomBits = 4;
constexpr int kLeastBits = 12;
/// Of the largest value of an input that is no whole number.
constexpr int kFractionalBits = 24;
constexpr double kHarmlessRounding = 1e-5;

constexpr double kMostMeanError = 1e-4;
constexpr size_t kWindowsToTry = 20'000;
/// In terms of the integer program, which take a few nanoseconds each.
constexpr double kMostWork = 1e8;

struct Case {
  Frame frame;
  std::vector<double> log_odds;
};

/// Real runs, and where those are few, copies with a little noise.
std::vector<Case> cases_of(const Model& model, const Dataset& dataset, size_t windows) {
  constexpr size_t kMostStepsInCase = 256;
  Framer framer(model.plan.graph.inputs(), model.plan.grid);
  Judge judge(model);
  Random random(0);
  std::vector<size_t> order(dataset.runs.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::vector<Case> cases;
  for (size_t taken = 0; taken < windows; taken += cases.back().log_odds.size()) {
    Recording run = dataset.runs[order[cases.size() % order.size()]].recording;
    if (!model.plan.windowing.whole_run() && run.row_count() > kMostStepsInCase) {
      const size_t begin = random.below(run.row_count() - kMostStepsInCase);
      run = run.slice(begin, begin + kMostStepsInCase);
    }
    Frame frame = framer.frame(run);
    const double noise = cases.size() < order.size() ? 0 : std::pow(1e-3, random.uniform()) / 4;
    for (size_t input = 0; noise > 0 && input < model.words.inputs.size(); ++input) {
      for (double& value : frame.input(input)) {
        value *= 1 + noise * (random.uniform() - 0.5);
        if (model.words.inputs[input].fraction_bits == 0) value = std::round(value);
      }
    }
    Judgement judgement = judge.of_frame(std::move(frame));
    cases.push_back({std::move(judgement.frame), std::move(judgement.log_odds)});
  }
  return cases;
}

bool is_faithful(const Model& model, const std::vector<Case>& cases) {
  const integer::Program program = integer::lower(model);
  double allowed = 0;
  for (const Case& one : cases)
    allowed += kMostMeanError * static_cast<double>(one.log_odds.size());
  for (const auto& [frame, expected] : cases) {
    const std::vector<double> found = integer::log_odds_of(program, model.words, frame);
    for (size_t i = 0; i < found.size(); ++i)
      allowed -= std::fmax(0, std::abs(sigmoid(found[i]) - sigmoid(expected[i])));
    if (allowed < 0) return false;
  }
  return true;
}

}  // namespace

void InputSurvey::add(const Frame& frame) {
  for (size_t input = 0; input < inputs_.size(); ++input) {
    Seen& seen = inputs_[input];
    for (const double value : frame.input(input)) {
      if (is_missing(value)) continue;
      seen.largest = std::max(seen.largest, std::abs(value));
      seen.values += 1;
      seen.rounding += std::abs(value - std::rint(value)) / (1 + std::abs(value));
      seen.is_signed |= value < 0;
    }
  }
}

std::vector<InputWord> InputSurvey::words() const {
  std::vector<InputWord> words;
  for (size_t input = 0; input < inputs_.size(); ++input) {
    const Seen& seen = inputs_[input];
    const bool is_level = graph_.inputs()[input].view == View::kLevel;
    const bool is_whole = !is_level && seen.rounding <= kHarmlessRounding * seen.values;
    const int top = seen.largest > 0 ? std::ilogb(seen.largest) + 1 : 0;
    const int fraction_bits =
        std::clamp(std::min(is_whole ? 0 : std::max(0, kFractionalBits - top),
                            InputWord::kMostBits - kHeadroomBits - top),
                   -InputWord::kMostFractionBits, InputWord::kMostFractionBits);
    words.push_back(
        {std::clamp(top + fraction_bits + kHeadroomBits, kLeastBits, InputWord::kMostBits),
         fraction_bits, seen.is_signed || is_level});
  }
  return words;
}

int least_precision(Model model, const Dataset& dataset) {
  const double affordable = kMostWork / integer::lower(model).work();
  const std::vector<Case> cases =
      cases_of(model, dataset, std::clamp<size_t>(std::llround(affordable), 100, kWindowsToTry));
  int& precision = model.words.precision;
  for (precision = WordWidths::kLeastPrecision; precision < WordWidths::kMostPrecision;
       precision += 2) {
    if (is_faithful(model, cases)) break;
  }
  return precision;
}

}  // namespace telltale
