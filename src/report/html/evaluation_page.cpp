#include "report/html/evaluation_page.h"

#include <algorithm>

#include "base/first_of.h"
#include "base/names.h"
#include "report/evaluation.h"
#include "report/html/chart.h"
#include "report/html/page.h"

namespace telltale {
namespace {

constexpr size_t kMostProgramsShown = 500;
constexpr size_t kMostFoldsNamed = 10;
constexpr size_t kEventsShown = 12;

Html headline(const Evaluation& evaluation) {
  Html tiles;
  for (const MetricName& metric : kMetricNames) {
    if (metric.value == &Metrics::f1 || metric.value == &Metrics::recall_at_1_percent) continue;
    tiles += tile(metric.words, rate_text(evaluation.metrics.*metric.value),
                  "95%: " + interval_text(evaluation, metric.value));
  }
  return row_of("tiles", tiles);
}

/// Two columns of the curves against each other: each fold's, and that of all folds pooled.
Html curve_chart(const Evaluation& evaluation, Chart chart, double CurvePoint::*x,
                 double CurvePoint::*y) {
  const auto add = [&](const std::vector<CurvePoint>& curve, std::string name,
                       Series::Style style) {
    if (curve.empty()) return;
    Series& series = chart.series.emplace_back(Series{std::move(name), {}, style});
    for (const CurvePoint& point : curve) series.points.push_back({point.*x, point.*y});
  };
  for (size_t i = 0; i < evaluation.folds.size(); ++i) {
    const PartResult& fold = evaluation.folds[i];
    const std::string name = fold.name.empty() ? fmt::format("fold {}", i + 1) : fold.name;
    add(fold.curve, evaluation.folds.size() > kMostFoldsNamed ? "" : name, Series::Style::kLine);
  }
  add(evaluation.curve, evaluation.folds.empty() ? "" : "all folds", Series::Style::kBold);
  const Metrics& at = evaluation.metrics;
  const CurvePoint chosen{at.false_positive_rate, at.recall, at.precision};
  chart.series.push_back({"the model's threshold",
                          {{.x = chosen.*x, .y = chosen.*y, .label = "the model's threshold"}},
                          Series::Style::kDots});
  return draw(chart);
}

Html confusion_table(const Evaluation& evaluation) {
  std::vector<std::vector<Html>> rows;
  for (const bool malicious : {false, true}) {
    const double all = malicious ? evaluation.malicious : evaluation.benign;
    rows.push_back({html(malicious ? "malicious" : "benign")});
    for (size_t verdict = 0; verdict < 3; ++verdict) {
      const double count = evaluation.confusion[malicious][verdict];
      const double share = all > 0 ? count / all : 0;
      rows.back().push_back(
          shaded(html("<b>{:.0f}</b><br><small>{:.1f}%</small>", count, 100 * share),
                 std::sqrt(share), verdict != size_t{malicious}));
    }
  }
  Html remarks;
  for (const std::string& remark : evaluation_remarks(evaluation)) {
    remarks += html("<p><small>{}</small></p>", remark);
  }
  return table({"is \\ called", ">benign", ">malicious", ">unknown"}, rows) + html("<br>") +
         remarks;
}

std::vector<Html> part_cells(const std::string& name, const PartResult& part) {
  return {html("{}", name), html("{:.0f}", part.cases),
          shaded(html("{:.0f}", part.errors), part.errors / part.cases, true),
          html("{}", rate_text(part.recall)), html("{}", rate_text(part.false_positive_rate))};
}

Html folds_section(const Evaluation& evaluation) {
  std::vector<std::vector<Html>> rows;
  for (const PartResult& fold : evaluation.folds) {
    rows.push_back(
        part_cells(fold.name.empty() ? std::to_string(rows.size() + 1) : fold.name, fold));
    rows.back().push_back(html("{}", rate_text(fold.auc)));
    rows.back().push_back(
        html("{}<br><small>{}</small>", fold.model, some_of(fold.events, kEventsShown)));
  }
  if (rows.empty()) return {};
  return section(
      "Folds", "Each fold's model chose its events, features, kind and threshold without it.",
      table({"held out", ">cases", ">errors", ">recall", ">false positives", ">AUC", "chosen"},
            rows));
}

}  // namespace

Html audit_section(const std::optional<std::vector<Doubt>>& doubts) {
  if (!doubts) return {};
  Html items;
  for (const Doubt& doubt : *doubts) items += html(R"(<li class="doubt">{}</li>)", doubt.sentence);
  if (doubts->empty()) items = html("<li>{}</li>", kNoDoubts);
  return section(
      "Audit", "Can the figures be believed? A small forest looked for ways to cheat on this data.",
      html(R"(<ul class="remarks">{}</ul>)", items));
}

Html curves_and_confusion(const Evaluation& evaluation) {
  const Series chance{"", {{0, 0}, {1, 1}}, Series::Style::kGuide};
  const Chart roc{"ROC curves", {"false positive rate"}, {"recall"}, {chance}};
  const Chart precision{"Precision-recall curves", {"recall"}, {"precision"}};
  return row_of(
      "figures",
      figure("ROC",
             curve_chart(evaluation, roc, &CurvePoint::false_positive_rate, &CurvePoint::recall)) +
          figure("Precision and recall",
                 curve_chart(evaluation, precision, &CurvePoint::recall, &CurvePoint::precision)) +
          figure("Confusion matrix", confusion_table(evaluation)));
}

Html programs_section(const Evaluation& evaluation) {
  const std::span<const PartResult> programs = evaluation.programs;
  if (programs.empty()) return {};
  std::vector<std::vector<Html>> rows;
  for (const PartResult& program : first_of(programs, kMostProgramsShown)) {
    rows.push_back(part_cells(program.name, program));
  }
  const size_t faultless = std::ranges::count(programs, 0, &PartResult::errors);
  return section(
      "Results per program",
      fmt::format("{} of {} programs had no error. Most errors come first{}.", faultless,
                  programs.size(), rows.size() < programs.size() ? "; --json lists the rest" : ""),
      table({"program", ">cases", ">errors", ">recall", ">false positives"}, rows));
}

std::string evaluation_page(const Evaluation& evaluation, std::string_view data) {
  return html_page(
      fmt::format("Evaluation on {}", data), evaluation_scope(evaluation),
      headline(evaluation) + audit_section(evaluation.doubts) +
          section("Verdicts on held-out data", "An unknown verdict counts as an error.",
                  curves_and_confusion(evaluation)) +
          folds_section(evaluation) + programs_section(evaluation));
}

}  // namespace telltale
