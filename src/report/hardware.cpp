#include "report/hardware.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/comparison.h"
#include "report/evaluation.h"
#include "report/html/chart.h"
#include "report/html/page.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr const char* kRemark =
    "Each row's Verilog, features included, on Xilinx 7-series by Yosys. Area is LUTs, flip-flops "
    "and DSPs. Toggles are simulated, and only a proxy: for power in a cycle, and for power times "
    "delay in a verdict.";

using Cost = double (*)(const Contender&);
double area_of(const Contender& one) { return static_cast<double>(one.hardware->area()); }
double toggles_of(const Contender& one) { return one.hardware->toggles; }

bool is_on_front(const Comparison& comparison, const Contender& one, Cost cost) {
  return std::ranges::none_of(comparison.contenders, [&](const Contender& other) {
    return cost(other) <= cost(one) && accuracy_of(other) >= accuracy_of(one) &&
           (cost(other) < cost(one) || accuracy_of(other) > accuracy_of(one));
  });
}

size_t power_delay_rank(const Comparison& comparison, const Contender& one) {
  return 1 + std::ranges::count_if(comparison.contenders, [&](const Contender& other) {
           return toggles_of(other) < toggles_of(one);
         });
}

std::vector<std::string> headings() {
  return {"kind",    ">counters", ">accuracy",      ">LUTs",    ">flip-flops",       ">DSPs",
          ">levels", ">cycles",   ">accuracy/area", ">toggles", ">power-delay rank", "Pareto"};
}

std::vector<std::string> cells_of(const Comparison& comparison, const Contender& one) {
  const HardwareCost& cost = *one.hardware;
  return {one.kind,
          std::to_string(one.counters),
          rate_text(accuracy_of(one)),
          std::to_string(cost.luts),
          std::to_string(cost.flip_flops),
          std::to_string(cost.dsps),
          std::to_string(cost.lut_levels),
          std::to_string(cost.cycles),
          fmt::format("{:.1e}", accuracy_of(one) / area_of(one)),
          short_number(cost.toggles),
          std::to_string(power_delay_rank(comparison, one)),
          is_on_front(comparison, one, area_of) ? "yes" : ""};
}

Html pareto_chart(const Comparison& comparison, const std::string& unit, Cost cost) {
  Series front{"Pareto front", {}, Series::Style::kMarkedLine};
  Series rest{"others", {}, Series::Style::kDots};
  ChartAxis accuracy{"balanced accuracy", 0.9};
  for (const Contender& one : comparison.contenders) {
    const double x = std::max(1.0, cost(one));
    (is_on_front(comparison, one, cost) ? front : rest)
        .points.push_back({.x = x,
                           .y = accuracy_of(one),
                           .label = fmt::format("{}: {:.3f} for {}", name_of(one), accuracy_of(one),
                                                short_number(x))});
    accuracy.least = std::min(accuracy.least, std::floor(20 * accuracy_of(one)) / 20);
  }
  std::ranges::sort(front.points, {}, &ChartPoint::x);
  const auto [cheapest, dearest] = std::ranges::minmax_element(comparison.contenders, {}, cost);
  const ChartAxis costs =
      decades_axis(unit, std::max(1.0, cost(*cheapest)), std::max(1.0, cost(*dearest)));
  return draw({"Accuracy against " + unit, costs, accuracy, {front, rest}, 520});
}

}  // namespace

Json hardware_json(const HardwareCost& cost) {
  return {{"luts", cost.luts},
          {"flip_flops", cost.flip_flops},
          {"dsps", cost.dsps},
          {"area", cost.area()},
          {"lut_levels", cost.lut_levels},
          {"cycles", cost.cycles},
          {"toggles_per_cycle", cost.toggles_per_cycle()},
          {"toggles_per_verdict", cost.toggles}};
}

Json hardware_json(const Comparison& comparison, const Contender& one) {
  Json object = hardware_json(*one.hardware);
  object["accuracy_per_area"] = accuracy_of(one) / area_of(one);
  object["power_delay_rank"] = power_delay_rank(comparison, one);
  object["pareto"] = is_on_front(comparison, one, area_of);
  return object;
}

std::string hardware_text(const Comparison& comparison) {
  TextTable table(headings());
  for (const Contender& one : comparison.contenders) table.add(cells_of(comparison, one));
  return fmt::format("\n{}\n\n{}", kRemark, table.str());
}

Html hardware_section(const Comparison& comparison) {
  std::vector<std::vector<Html>> rows;
  for (const Contender& one : comparison.contenders) {
    rows.emplace_back();
    for (const std::string& cell : cells_of(comparison, one))
      rows.back().push_back(html("{}", cell));
  }
  const Html charts = figure("Accuracy against area", pareto_chart(comparison, "area", area_of)) +
                      figure("Accuracy against the proxy for power times delay",
                             pareto_chart(comparison, "toggles a verdict", toggles_of));
  return section("Hardware", kRemark, row_of("figures", charts) + table(headings(), rows));
}

}  // namespace telltale
