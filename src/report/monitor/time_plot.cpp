#include "report/monitor/time_plot.h"

#include <algorithm>

#include "report/html/chart.h"
#include "report/html/raster.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr double kWidth = 1100;
constexpr double kLeft = 90;
constexpr double kRight = 1080;
constexpr double kTop = 8;
constexpr double kAxisRoom = 22;
constexpr size_t kLongestLabel = 14;

}  // namespace

double TimePlot::x(double time_s) const {
  return std::lerp(kLeft, kRight, std::clamp(time_s / duration_s_, 0.0, 1.0));
}
double TimePlot::y(double share) const { return kTop + share * height_; }

void TimePlot::add_image(const Matrix& shades, double begin_s, double end_s) {
  content_ +=
      html(R"(<image x="{:.1f}" y="{}" width="{:.1f}" height="{}" preserveAspectRatio="none" )"
           R"(style="image-rendering: pixelated" href="{}"/>)",
           x(begin_s), kTop, x(end_s) - x(begin_s), height_, raster_url(shades));
}

void TimePlot::add_bar(double begin_s, double end_s, double top, double bottom,
                       const std::string& title) {
  content_ +=
      html(R"x(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="var(--c0)">)x"
           "<title>{}</title></rect>",
           x(begin_s), y(top), std::max(1.0, x(end_s) - x(begin_s)), y(bottom) - y(top), title);
}

void TimePlot::add_line(const std::vector<std::pair<double, double>>& points) {
  std::string line;
  for (const auto& [time_s, share] : points)
    line += fmt::format("{:.1f},{:.1f} ", x(time_s), y(share));
  content_ += html(R"x(<polyline points="{}" stroke="var(--c0)"/>)x", line);
}

void TimePlot::add_label(double at, const std::string& text) {
  size_t length = std::min(text.size(), kLongestLabel);
  while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;
  content_ +=
      html(R"(<text x="{}" y="{:.1f}" dy="4" text-anchor="end"><title>{}</title>{}{}</text>)",
           kLeft - 6, y(at), text, text.substr(0, length), length < text.size() ? "…" : "");
}

void TimePlot::add_alert(const Alert& alert, const std::string& title) {
  content_ +=
      html(R"x(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="rgb(var(--bad) / .15)" )x"
           R"x(stroke="rgb(var(--bad))" stroke-width="1.5"><title>{}</title></rect>)x",
           x(alert.begin_s), kTop - 3, std::max(2.0, x(alert.end_s) - x(alert.begin_s)),
           height_ + 6, title);
}

Html TimePlot::draw(const std::string& description) const {
  Html axis;
  for (const double tick : ticks_of({.most = duration_s_})) {
    axis += html(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4} s</text>)",
        x(tick), kTop, y(1) + 4, y(1) + 17, short_number(tick));
  }
  return html(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}{}</svg>)", kWidth,
              y(1) + kAxisRoom, description, axis, content_);
}

}  // namespace telltale
