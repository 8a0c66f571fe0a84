#include "report/html/chart.h"

#include <algorithm>
#include <cmath>

#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kColours = 8;
constexpr double kTickRoom = 20;
constexpr double kTitleRoom = 16;
constexpr double kEdge = 18;  // Half of the widest label.

class Canvas {
 public:
  explicit Canvas(const Chart& chart)
      : chart_(chart),
        left_(kTickRoom + 10 + (chart.y.title.empty() ? 0 : kTitleRoom)),
        bottom_(chart.height - kTickRoom - (chart.x.title.empty() ? 0 : kTitleRoom)) {}

  Html axes() const {
    Html drawn;
    for (const double tick : ticks_of(chart_.x)) {
      drawn += html(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/>)"
                    R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
                    x(tick), kEdge, bottom_, bottom_ + 15, short_number(tick));
    }
    for (const double tick : ticks_of(chart_.y)) {
      drawn += html(R"(<path class="grid" d="M{0} {1:.1f}H{2}"/>)"
                    R"(<text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)",
                    left_, y(tick), chart_.width - kEdge, left_ - 6, short_number(tick));
    }
    return drawn +
           html(
               R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)"
               R"x(<text transform="translate(11 {}) rotate(-90)" text-anchor="middle">{}</text>)x",
               (left_ + chart_.width - kEdge) / 2, chart_.height - 4, chart_.x.title,
               (kEdge + bottom_) / 2, chart_.y.title);
  }

  Html plot(const Series& series, const std::string& colour) const {
    using enum Series::Style;
    std::string line;
    Html marks;
    for (const ChartPoint& point : series.points) {
      if (is_missing(point.x) || is_missing(point.y)) continue;
      line += fmt::format("{:.1f},{:.1f} ", x(point.x), y(point.y));
      if (!is_missing(point.low)) {
        marks += html(R"(<path d="M{:.1f} {:.1f}V{:.1f}" stroke-width="1.5"/>)", x(point.x),
                      y(point.low), y(point.high));
      }
      if (series.style != kMarkedLine && series.style != kDots) continue;
      marks += html(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)",
                    x(point.x), y(point.y), point.label);
    }
    if (series.style != kDots) {
      marks += html(R"(<polyline points="{}" stroke-width="{}" stroke-dasharray="{}"/>)", line,
                    series.style == kBold ? 2.5 : 1.4, series.style == kGuide ? "4 4" : "none");
    }
    return html(R"(<g style="fill: {0}; stroke: {0}">{1}</g>)", colour, marks);
  }

 private:
  static double share(const ChartAxis& axis, double value) {
    const double part = axis.logarithmic
                            ? std::log(value / axis.least) / std::log(axis.most / axis.least)
                            : (value - axis.least) / (axis.most - axis.least);
    return std::isnan(part) ? 0.5 : std::clamp(part, 0.0, 1.0);
  }
  double x(double value) const {
    return std::lerp(left_, chart_.width - kEdge, share(chart_.x, value));
  }
  double y(double value) const { return std::lerp(bottom_, kEdge, share(chart_.y, value)); }

  const Chart& chart_;
  double left_;
  double bottom_;
};

}  // namespace

ChartAxis decades_axis(std::string title, double least, double most) {
  const auto decade = [](double value) { return std::pow(10, std::floor(std::log10(value))); };
  return {std::move(title), decade(least), 10 * decade(most), true};
}

std::vector<double> ticks_of(const ChartAxis& axis) {
  if (!axis.ticks.empty()) return axis.ticks;
  const double least = axis.logarithmic ? std::log10(axis.least) : axis.least;
  const double span = (axis.logarithmic ? std::log10(axis.most) : axis.most) - least;
  if (!(span > 0)) return {axis.least};
  double step = axis.logarithmic ? 1 : std::pow(10, std::floor(std::log10(span / 5)));
  for (const double factor : {2.0, 2.5, 2.0})
    step *= span / step > 6 && !axis.logarithmic ? factor : 1;
  std::vector<double> ticks;
  for (long i = std::lround(std::ceil(least / step - 1e-9)); i * step <= least + span + 1e-9 * step;
       ++i) {
    ticks.push_back(axis.logarithmic ? std::pow(10, i) : i * step);
  }
  return ticks;
}

Html draw(const Chart& chart) {
  const Canvas canvas(chart);
  Html drawn = canvas.axes();
  Html legend;
  size_t coloured = 0;
  for (const Series& series : chart.series) {
    const std::string colour = series.style == Series::Style::kBold ? "var(--ink)"
                               : series.style == Series::Style::kGuide
                                   ? "var(--soft)"
                                   : fmt::format("var(--c{})", coloured++ % kColours);
    drawn += canvas.plot(series, colour);
    if (series.name.empty()) continue;
    legend += html(R"(<span><i class="{}" style="background: {}"></i>{}</span>)",
                   series.style == Series::Style::kDots ? "dot" : "line", colour, series.name);
  }
  return html(
      R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg><div class="legend">{}</div>)",
      chart.width, chart.height, chart.description, drawn, legend);
}

}  // namespace telltale
