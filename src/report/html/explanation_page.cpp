#include "report/html/explanation_page.h"

#include <algorithm>
#include <filesystem>

#include "base/first_of.h"
#include "base/statistics.h"
#include "report/explanation.h"
#include "report/finding.h"
#include "report/html/chart.h"
#include "report/html/heat_map.h"
#include "report/html/page.h"

namespace telltale {
namespace {

constexpr size_t kMostTimelinePoints = 1000;
constexpr size_t kMostRows = 20;
constexpr size_t kStepsRoundCloseUp = 24;

Html weight_cell(double weight, double heaviest) {
  return shaded(html("{:+.2f}", weight), weight / heaviest, true);
}

Html headline(const Explanation& explanation) {
  const Finding& finding = explanation.finding;
  Html tiles = tile("verdict", verdict_name(finding.verdict),
                    finding.verdict == Verdict::kUnknown
                        ? finding.blindness.reason
                        : fmt::format("score {:.2f} {}", finding.score, finding.behaviour));
  if (!explanation.spans.empty())
    tiles += tile("when", span_text(finding.where[0]), "the heaviest span");
  if (!explanation.signals.empty() && explanation.signals[0].weight > 0)
    tiles += tile("what", explanation.signals[0].name, "weighs most");
  if (!explanation.functions.empty()) {
    const Site& site = explanation.functions[0].site;
    tiles += tile("where", function_name(site), source_text(site));
  }
  Html remarks;
  for (const std::string& remark : explanation_remarks(explanation))
    remarks += html(R"(<li class="{}">{}</li>)", fits_poorly(explanation) ? "doubt" : "", remark);
  return row_of("tiles", tiles) + html(R"(<ul class="remarks">{}</ul>)", remarks);
}

/// Where several steps share a point, it shows the most suspicious.
Html timeline(const Explanation& explanation) {
  const std::span<const double> log_odds = explanation.timeline;
  if (log_odds.size() < 2) return {};
  const ChartAxis time{axis_title(explanation), axis_position(explanation, 0),
                       axis_position(explanation, log_odds.size())};
  Series score;
  const size_t points = std::min(kMostTimelinePoints, log_odds.size());
  for (size_t point = 0; point < points; ++point) {
    const size_t begin = log_odds.size() * point / points;
    const size_t end = log_odds.size() * (point + 1) / points;
    double highest = kMissing;
    for (size_t step = begin; step < end; ++step) highest = std::fmax(highest, log_odds[step]);
    for (const size_t edge : {begin, end})
      score.points.push_back({axis_position(explanation, edge), sigmoid(highest)});
  }
  const Series threshold{"", {{time.least, 0.5}, {time.most, 0.5}}, Series::Style::kGuide};
  return section(
      "Timeline", "The score that each moment would get, were the whole run like it.",
      figure("", draw({"The score over time", time, {"score"}, {threshold, score}, 1100, 200})));
}

Html heat_maps(const Explanation& explanation) {
  const size_t steps = explanation.frame.steps;
  if (steps < 2) return {};
  Html maps = figure("The whole run", heat_map(explanation, {0, steps}));
  if (!explanation.spans.empty()) {
    const Window top = explanation.spans[0].steps;
    const Window around{top.begin - std::min(top.begin, kStepsRoundCloseUp),
                        std::min(steps, top.end + kStepsRoundCloseUp)};
    if (2 * around.size() < steps)
      maps += html("<br>") + figure("Round the heaviest span", heat_map(explanation, around));
  }
  return section("Heat map",
                 "Blue shows how far a signal is from what is usual in this run. Red bars show the "
                 "weight, in log-odds, of each moment and of each signal.",
                 maps);
}

Html places(const Explanation& explanation) {
  std::vector<std::vector<Html>> spans;
  for (size_t i = 0; i < std::min(kMostRows, explanation.spans.size()); ++i) {
    const Place& place = explanation.finding.where[i];
    spans.push_back({html("{}", span_text(place)),
                     html("{}", place.site ? function_name(*place.site) : ""),
                     weight_cell(place.weight, explanation.spans[0].weight)});
  }
  std::vector<std::vector<Html>> functions;
  for (const HotFunction& function : first_of(explanation.functions, kMostRows)) {
    functions.push_back({html("{}", function_name(function.site)),
                         html("<small>{}</small>", source_text(function.site)),
                         weight_cell(function.weight, explanation.functions[0].weight)});
  }
  Html figures;
  if (!spans.empty()) figures += figure("Spans", table({"when", "mostly in", ">log-odds"}, spans));
  if (!functions.empty())
    figures += figure("Hot functions", table({"function", "source", ">log-odds"}, functions));
  return figures.markup.empty() ? figures
                                : section("Where", "Heaviest first.", row_of("figures", figures));
}

Html reasons(const Why& why) {
  std::vector<std::vector<Html>> rows;
  rows.reserve(why.reasons.size());
  for (const Reason& reason : why.reasons) {
    const auto [name, value, typical] = reason_cells(reason);
    rows.push_back({html("{}", name), html("{}", value), html("{}", typical),
                    weight_cell(reason.contribution, why.reasons[0].contribution)});
  }
  Html figures = figure("Reasons", table({"feature", ">value", ">typical", ">log-odds"}, rows));
  Html tests;
  for (const std::string& test : why.path) tests += html("<li>{}</li>", test);
  if (!why.path.empty()) figures += figure("The path down the tree", html("<ol>{}</ol>", tests));
  return section("Why", "Typical values are those of the benign training data.",
                 row_of("figures", figures));
}

}  // namespace

std::string explanation_page(const Explanation& explanation) {
  const Finding& finding = explanation.finding;
  return html_page(
      fmt::format("Explanation of {}", std::filesystem::path(finding.run).filename().string()),
      confirmation_text(finding),
      headline(explanation) + timeline(explanation) + heat_maps(explanation) + places(explanation) +
          (finding.why ? reasons(*finding.why) : Html()));
}

}  // namespace telltale
