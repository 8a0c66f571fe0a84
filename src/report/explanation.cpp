#include "report/explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/first_of.h"
#include "explain/places.h"
#include "report/finding.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kStepsListed = 10;
constexpr size_t kFunctionsListed = 20;
constexpr size_t kRowsForPeople = 5;
/// Below this, a straight line says little of the model.
constexpr double kPoorFit = 0.5;

constexpr std::array<std::string_view, 5> kPatternNames{"none", "cluster", "periodic", "recurring",
                                                        "throughout"};

double period_s(const Explanation& explanation) {
  const Place whole =
      place_in(explanation.recording, explanation.frame, {0, explanation.frame.steps});
  return explanation.pattern.period_steps * (whole.end_s - whole.start_s) / explanation.frame.steps;
}

std::string step_word(const Explanation& explanation) {
  return explanation.recording.trace() != nullptr ? "cycle" : "sample";
}

std::string pattern_sentence(const Explanation& explanation) {
  const std::string steps = fmt::format("The telling {}s", step_word(explanation));
  const size_t spans = explanation.spans.size();
  switch (explanation.pattern.kind) {
    case Pattern::Kind::kCluster:
      return steps + " cluster in one span.";
    case Pattern::Kind::kPeriodic: {
      const double seconds = period_s(explanation);
      return fmt::format("{} recur in {} spans, every {:.0f} {}s{}.", steps, spans,
                         explanation.pattern.period_steps, step_word(explanation),
                         is_missing(seconds) ? "" : fmt::format(" ({:.3g} s)", seconds));
    }
    case Pattern::Kind::kRecurring:
      return fmt::format("{} recur in {} spans, at no steady pace.", steps, spans);
    case Pattern::Kind::kThroughout:
      return steps + " fill most of the run.";
    default:
      return "No part of the run tells more than another.";
  }
}

}  // namespace

bool fits_poorly(const Explanation& explanation) { return explanation.fit < kPoorFit; }

std::vector<std::string> explanation_remarks(const Explanation& explanation) {
  std::vector<std::string> remarks;
  if (explanation.finding.verdict == Verdict::kBenign && !explanation.spans.empty())
    remarks.emplace_back("The run is benign: what is ranked here only comes closest to malice.");
  if (explanation.frame.steps > 1) remarks.push_back(pattern_sentence(explanation));
  if (!is_missing(explanation.fit)) {
    const bool is_void = explanation.fit <= 0;
    remarks.push_back(fmt::format(
        "The explanation {}: R² {:.2f} on unseen perturbations ({} made, {} dropped as outliers).",
        is_void                    ? "does not fit"
        : fits_poorly(explanation) ? "fits poorly"
                                   : "fits well",
        explanation.fit, explanation.perturbations, explanation.outliers));
    if (is_void) {
      remarks.emplace_back(
          "Its weights predict the model no better than a constant does, so do not rely on them or "
          "on their order. The verdict does not depend on them.");
    } else if (fits_poorly(explanation)) {
      remarks.emplace_back(
          "Its weights miss most of what the model does, so take them and their order as a rough "
          "guide. The verdict does not depend on them.");
    }
  }
  if (const auto& test = explanation.masking_test) {
    remarks.push_back(
        fmt::format("Hiding the top {} takes {:.2f} from the log-odds; hiding as many at random "
                    "takes {:.2f}.{}",
                    counted(test->steps, step_word(explanation)), test->top_ranked, test->at_random,
                    fits_poorly(explanation) ? " This test holds whatever the fit." : ""));
  }
  return remarks;
}

std::string explanation_json(const Explanation& explanation) {
  Json object = finding_object(explanation.finding);
  if (explanation.frame.steps == 0) return json_line(object);
  object["pattern"] = kPatternNames[static_cast<size_t>(explanation.pattern.kind)];
  put(object, "period_steps", explanation.pattern.period_steps);
  put(object, "period_s", period_s(explanation));
  for (const size_t step : heaviest_steps(explanation.step_weights, kStepsListed)) {
    Place place = place_in(explanation.recording, explanation.frame, {step, step + 1});
    place.weight = explanation.step_weights[step];
    object["steps"].push_back(place_json(place));
  }
  for (const WeightedSignal& signal : explanation.signals) {
    object["signals"].push_back({{"name", signal.name}, {"weight", signal.weight}});
  }
  for (const HotFunction& function : first_of(explanation.functions, kFunctionsListed)) {
    object["functions"].push_back(
        place_json({.thread = function.thread, .site = function.site, .weight = function.weight}));
  }
  put(object, "fit", explanation.fit);
  object["perturbations"] = explanation.perturbations;
  object["outliers"] = explanation.outliers;
  if (const auto& test = explanation.masking_test) {
    object["masking"] = {
        {"steps", test->steps}, {"top_ranked", test->top_ranked}, {"at_random", test->at_random}};
  }
  return json_line(object);
}

std::string explanation_text(const Explanation& explanation) {
  std::string text = finding_text(explanation.finding, true);
  TextTable functions({"function", ">log-odds", ""});
  for (const HotFunction& function : first_of(explanation.functions, kRowsForPeople)) {
    functions.add({function_name(function.site), fmt::format("{:+.2f}", function.weight),
                   source_text(function.site)});
  }
  if (!explanation.functions.empty()) text += functions.str("  ");
  for (const std::string& remark : explanation_remarks(explanation)) text += "  " + remark + '\n';
  return text;
}

std::string folded_stacks(const Explanation& explanation) {
  std::string text;
  for (const auto& [stack, weight] : explanation.stacks) {
    std::vector<std::string> names;
    for (const std::string& name : stack)
      std::ranges::replace(names.emplace_back(printable(name)), ';', ':');
    text += fmt::format("{} {:.0f}\n", fmt::join(names, ";"), std::ceil(1000 * weight));
  }
  return text;
}

}  // namespace telltale
