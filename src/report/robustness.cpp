#include "report/robustness.h"

#include <fmt/core.h>

#include "report/evaluation.h"
#include "report/html/chart.h"
#include "report/html/page.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr std::array<std::string_view, 2> kHeadings{"Unconstrained", "Physically possible"};
constexpr std::array<std::string_view, 2> kRemarks{
    "Each feature moves by itself, either way. No program can do that.",
    "Work is only added, or spread over more time."};

std::string scope_of(const Robustness& robustness) {
  const Metrics& clean = robustness.clean.metrics;
  return fmt::format(
      "Recall on {}, {}. Unperturbed, balanced accuracy is {} and the false positive rate {}.",
      counted(robustness.perturbed_runs, "malicious run"),
      robustness.model_was_given ? fmt::format("with {}", kGivenModel)
                                 : "held out by " + robustness.split,
      rate_text(clean.balanced_accuracy), rate_text(clean.false_positive_rate));
}

std::string proxy_sentence(const Robustness& robustness) {
  for (const RobustnessCurve& curve : robustness.curves) {
    if (is_missing(curve.agreement)) continue;
    return fmt::format(
        "The proxy agrees with the model on {} of the runs; its transfer rate at the highest "
        "intensity is {}.",
        rate_text(curve.agreement), rate_text(curve.points.back().transfer_rate));
  }
  return "";
}

/// One search that finds nothing proves little, so a reader needs the worst of them all.
std::string worst_sentence(const Robustness& robustness) {
  const RobustnessCurve* worst_curve = nullptr;
  const RobustnessPoint* worst = nullptr;
  for (const RobustnessCurve& curve : robustness.curves) {
    for (const RobustnessPoint& point : curve.points) {
      if (!curve.physical || (worst != nullptr && point.recall >= worst->recall)) continue;
      worst_curve = &curve;
      worst = &point;
    }
  }
  if (worst == nullptr) return "";
  if (worst->intensity == 0) return "Nothing physically possible that was tried lowers recall.";
  return fmt::format("The worst that is physically possible takes recall from {} to {}: {} at {}.",
                     rate_text(worst_curve->points[0].recall), rate_text(worst->recall),
                     worst_curve->perturbation, short_number(worst->intensity));
}

/// The curves that share an axis of intensity.
std::vector<std::span<const RobustnessCurve>> families_of(std::span<const RobustnessCurve> curves) {
  std::vector<std::span<const RobustnessCurve>> families;
  for (size_t begin = 0, end = 0; begin < curves.size(); begin = end) {
    while (end < curves.size() && curves[end].unit == curves[begin].unit) ++end;
    families.push_back(curves.subspan(begin, end - begin));
  }
  return families;
}

Html chart_of(std::span<const RobustnessCurve> family) {
  const std::vector<RobustnessPoint>& points = family[0].points;
  Chart chart{"Recall against intensity",
              {family[0].unit, points[1].intensity / 1.3, points.back().intensity * 1.3, true},
              {"recall"}};
  chart.series.push_back({"unperturbed",
                          {{chart.x.least, points[0].recall}, {chart.x.most, points[0].recall}},
                          Series::Style::kGuide});
  for (const RobustnessPoint& point : std::span(points).subspan(1))
    chart.x.ticks.push_back(point.intensity);
  for (const RobustnessCurve& curve : family) {
    Series& series =
        chart.series.emplace_back(Series{curve.perturbation, {}, Series::Style::kMarkedLine});
    for (const RobustnessPoint& point : std::span(curve.points).subspan(1)) {
      series.points.push_back({.x = point.intensity,
                               .y = point.recall,
                               .label = curve.perturbation + ": " + rate_text(point.recall)});
    }
  }
  return figure(family.size() > 1 ? "Searches" : family[0].perturbation, draw(chart));
}

}  // namespace

std::string robustness_json(const Robustness& robustness) {
  std::string lines;
  for (const RobustnessCurve& curve : robustness.curves) {
    for (const RobustnessPoint& point : curve.points) {
      Json object{{"perturbation", curve.perturbation},
                  {"intensity", point.intensity},
                  {"physical", curve.physical},
                  {"recall", point.recall},
                  {"unit", curve.unit}};
      put(object, "agreement", curve.agreement);
      put(object, "transfer_rate", point.transfer_rate);
      put(object, "clean_balanced_accuracy", robustness.clean.metrics.balanced_accuracy);
      lines += json_line(object);
    }
  }
  return lines;
}

std::string robustness_text(const Robustness& robustness) {
  std::string text = printable(scope_of(robustness)) + '\n';
  if (const std::string worst = worst_sentence(robustness); !worst.empty()) text += worst + '\n';
  std::optional<bool> physical;
  for (const std::span<const RobustnessCurve> family : families_of(robustness.curves)) {
    if (std::exchange(physical, family[0].physical) != family[0].physical) {
      text += fmt::format("\n{}. {}\n", kHeadings[*physical], kRemarks[*physical]);
    }
    std::vector<std::string> headings{fmt::format("{:<27}", family[0].unit)};
    for (const RobustnessPoint& point : family[0].points)
      headings.push_back('>' + short_number(point.intensity));
    TextTable table(headings);
    for (const RobustnessCurve& curve : family) {
      std::vector<std::string> cells{curve.perturbation};
      for (const RobustnessPoint& point : curve.points) cells.push_back(rate_text(point.recall));
      table.add(cells);
    }
    text += '\n' + table.str("  ");
  }
  const std::string proxy = proxy_sentence(robustness);
  return proxy.empty() ? text : text + '\n' + proxy + '\n';
}

std::string robustness_page(const Robustness& robustness, std::string_view data) {
  Html body;
  for (const bool physical : {true, false}) {
    Html figures;
    for (const std::span<const RobustnessCurve> family : families_of(robustness.curves)) {
      if (family[0].physical == physical) figures += chart_of(family);
    }
    if (figures.markup.empty()) continue;
    body += section(
        kHeadings[physical],
        fmt::format("{} {}", kRemarks[physical], physical ? proxy_sentence(robustness) : ""),
        row_of("charts", figures));
  }
  return html_page(fmt::format("Robustness on {}", data),
                   scope_of(robustness) + ' ' + worst_sentence(robustness), body);
}

}  // namespace telltale
