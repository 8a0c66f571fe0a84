#include "report/html/comparison_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/comparison.h"
#include "report/evaluation.h"
#include "report/hardware.h"
#include "report/html/chart.h"
#include "report/html/evaluation_page.h"
#include "report/html/page.h"

namespace telltale {
namespace {

ChartPoint point_of(const Contender& one, double x) {
  return {.x = x,
          .y = accuracy_of(one),
          .label = fmt::format("{}: {:.3f}", name_of(one), accuracy_of(one))};
}

/// A comparison's contenders by budget and kind.
class ComparisonPage {
 public:
  explicit ComparisonPage(const Comparison& comparison) : all_(comparison.contenders) {
    kinds_ = std::ranges::count(all_, all_[0].counters, &Contender::counters);
    double worst = 1;
    for (const Contender& one : all_)
      worst = std::min(worst, one.evaluation.intervals.low.balanced_accuracy);
    accuracy_.least = std::min(0.9, std::floor(10 * worst) / 10);
  }

  const Contender& best() const { return best_of(all_); }

  Html headline() const {
    Html tiles;
    for (size_t budget = 0; budget < budgets(); ++budget) {
      const Contender& winner = best_of(at_budget(budget));
      tiles += tile("best with " + counters_text(winner.counters), rate_text(accuracy_of(winner)),
                    winner.kind);
    }
    return row_of("tiles", tiles);
  }

  Html multiples() const {
    ChartAxis counters{"", static_cast<double>(all_.back().counters) / 1.2, all_[0].counters * 1.2,
                       true};
    Series best_line{.style = Series::Style::kGuide};
    for (size_t budget = 0; budget < budgets(); ++budget) {
      counters.ticks.push_back(static_cast<double>(at_budget(budget)[0].counters));
      best_line.points.push_back(point_of(best_of(at_budget(budget)), counters.ticks.back()));
    }
    Html figures;
    for (size_t kind = 0; kind < kinds_; ++kind) {
      Series line{.style = Series::Style::kMarkedLine};
      for (size_t budget = 0; budget < budgets(); ++budget) {
        const Contender& one = at_budget(budget)[kind];
        ChartPoint& point = line.points.emplace_back(point_of(one, counters.ticks[budget]));
        point.low = one.evaluation.intervals.low.balanced_accuracy;
        point.high = one.evaluation.intervals.high.balanced_accuracy;
      }
      const ChartAxis accuracy{"", accuracy_.least};
      figures += figure(
          all_[kind].kind,
          draw({"Accuracy against counters", counters, accuracy, {best_line, line}, 200, 140}));
    }
    return row_of("multiples", figures);
  }

  Html grid() const {
    std::vector<std::string> headings{"kind"};
    std::vector<std::vector<Html>> rows(kinds_ + 1);
    for (size_t kind = 0; kind < kinds_; ++kind) rows[kind] = {html("{}", all_[kind].kind)};
    rows.back() = {html("<small>events</small>")};
    for (size_t budget = 0; budget < budgets(); ++budget) {
      const std::span<const Contender> some = at_budget(budget);
      headings.push_back('>' + counters_text(some[0].counters));
      for (size_t kind = 0; kind < kinds_; ++kind) {
        const double depth = (accuracy_of(some[kind]) - accuracy_.least) / (1 - accuracy_.least);
        rows[kind].push_back(
            shaded(html("<b>{:.3f}</b><br><small>{}</small>", accuracy_of(some[kind]),
                        interval_text(some[kind].evaluation, &Metrics::balanced_accuracy)),
                   depth * depth));
      }
      const std::string events = fmt::format("{}", fmt::join(some[0].events, ", "));
      rows.back().push_back(html("<small>{}</small>", events.empty() ? "all" : events));
    }
    return table(headings, rows);
  }

  Html costs() const {
    return row_of(
        "figures",
        figure("Accuracy against scoring time", scatter("ns for a window", &Contender::score_ns)) +
            figure("Accuracy against model size", scatter("bytes", &Contender::model_bytes)));
  }

 private:
  static const Contender& best_of(std::span<const Contender> some) {
    return *std::ranges::max_element(some, {}, accuracy_of);
  }
  size_t budgets() const { return all_.size() / kinds_; }
  std::span<const Contender> at_budget(size_t budget) const {
    return all_.subspan(budget * kinds_, kinds_);
  }

  Html scatter(const std::string& unit, double Contender::*cost) const {
    const auto [cheapest, dearest] = std::ranges::minmax_element(all_, {}, cost);
    Chart chart{"Accuracy against cost",
                decades_axis(unit, (*cheapest).*cost, (*dearest).*cost),
                accuracy_,
                {},
                520};
    for (size_t budget = 0; budget < budgets(); ++budget) {
      Series dots{counters_text(at_budget(budget)[0].counters), {}, Series::Style::kDots};
      for (const Contender& one : at_budget(budget))
        dots.points.push_back(point_of(one, one.*cost));
      chart.series.push_back(std::move(dots));
    }
    return draw(chart);
  }

  std::span<const Contender> all_;
  size_t kinds_;
  ChartAxis accuracy_{"balanced accuracy"};
};

}  // namespace

std::string comparison_page(const Comparison& comparison, std::string_view data) {
  const ComparisonPage page(comparison);
  const Contender& best = page.best();
  return html_page(
      fmt::format("Classifiers compared on {}", data), evaluation_scope(best.evaluation),
      page.headline() + audit_section(comparison.doubts) +
          section("Accuracy against counters",
                  "Balanced accuracy with its 95% interval, by the number of counters. The dashed "
                  "line is the best kind.",
                  page.multiples() + page.grid()) +
          section("Cost", "Point at a dot for its kind. Times are of this machine.", page.costs()) +
          (best.hardware ? hardware_section(comparison) : Html()) +
          section("The most accurate: " + name_of(best),
                  "It was picked on these same folds, which flatters it a little.",
                  curves_and_confusion(best.evaluation)) +
          programs_section(best.evaluation));
}

}  // namespace telltale
