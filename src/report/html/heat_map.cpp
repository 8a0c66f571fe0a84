#include "report/html/heat_map.h"

#include <algorithm>
#include <numeric>

#include "explain/places.h"

namespace telltale {
namespace {

constexpr size_t kMostColumns = 256;
constexpr size_t kMostSignalRows = 32;
constexpr size_t kLongestName = 26;
constexpr int kShades = 6;
/// A departure of this many standard deviations gets the deepest shade.
constexpr float kDeepest = 4;

constexpr double kWidth = 1100;
constexpr double kLeft = 170;
constexpr double kRight = 960;
constexpr double kTop = 60;
constexpr double kRowHeight = 15;

/// The end of a name, where a signal's differs from its neighbours'.
std::string shortened(const std::string& name) {
  size_t from = name.size() > kLongestName ? name.size() - kLongestName : 0;
  while (from < name.size() && (name[from] & 0xc0) == 0x80) ++from;
  return (from > 0 ? "…" : "") + name.substr(from);
}

class HeatMap {
 public:
  HeatMap(const Explanation& explanation, Window steps)
      : explanation_(explanation), steps_(steps), columns_(std::min(kMostColumns, steps.size())) {}

  Html step_bars() const {
    std::vector<double> sums;
    for (size_t column = 0; column < columns_; ++column) {
      const auto weights = in_column(explanation_.step_weights, column);
      sums.push_back(std::accumulate(weights.begin(), weights.end(), 0.0));
    }
    Html bars = html(R"(<text x="{}" y="{}" text-anchor="end">weight</text>)", kLeft - 8, kTop - 8);
    const double heaviest = std::ranges::max(sums);
    for (size_t column = 0; column < columns_; ++column) {
      if (sums[column] <= 0) continue;
      const double height = (kTop - 10) * sums[column] / heaviest;
      bars += bar(x(column), kTop - 4 - height, x(column + 1) - x(column), height, sums[column]);
    }
    return bars;
  }

  Html row(size_t index) const {
    const WeightedSignal& signal = explanation_.signals[index];
    const double y = kTop + kRowHeight * static_cast<double>(index);
    Html cells = html(R"(<text x="{}" y="{}" text-anchor="end"><title>{}</title>{}</text>)",
                      kLeft - 8, y + 11, signal.name, shortened(signal.name));
    for (size_t column = 0, end = 0; column < columns_; column = end) {
      const int depth = shade(signal, column);
      while (end < columns_ && shade(signal, end) == depth) ++end;
      if (depth < 0) continue;
      cells += html(R"(<rect class="s{}" x="{:.1f}" y="{}" width="{:.1f}" height="14"/>)", depth,
                    x(column), y, x(end) - x(column));
    }
    const double length = std::fmax(0, 80 * signal.weight / explanation_.signals[0].weight);
    if (signal.weight < 0.005) return cells;
    return cells + bar(kRight + 8, y + 2, length, 10, signal.weight) +
           html(R"(<text x="{:.1f}" y="{}">{:+.2f}</text>)", kRight + 12 + length, y + 11,
                signal.weight);
  }

  Html axis(double y) const {
    Html labels = html(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", kLeft - 8, y,
                       axis_title(explanation_));
    const size_t ticks = std::min<size_t>(8, columns_);
    for (size_t tick = 0; tick <= ticks; ++tick) {
      const size_t column = columns_ * tick / ticks;
      labels += html(R"(<text x="{:.1f}" y="{}" text-anchor="{}">{:.7g}</text>)", x(column), y,
                     tick == 0 ? "start" : "middle", axis_position(explanation_, edge(column)));
    }
    return labels;
  }

 private:
  static Html bar(double x, double y, double width, double height, double weight) {
    return html(
        R"(<rect class="weight" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"><title>{:+.3f}</title></rect>)",
        x, y, width, height, weight);
  }

  size_t edge(size_t column) const { return steps_.begin + steps_.size() * column / columns_; }
  double x(size_t column) const {
    return std::lerp(kLeft, kRight, static_cast<double>(column) / columns_);
  }
  template <typename T>
  std::span<const T> in_column(const std::vector<T>& values, size_t column) const {
    return std::span(values).subspan(edge(column), edge(column + 1) - edge(column));
  }

  /// Of the column's root mean square; negative where the signal is missing.
  int shade(const WeightedSignal& signal, size_t column) const {
    float squares = 0;
    float count = 0;
    for (const float departure : in_column(signal.departures, column)) {
      if (is_missing(departure)) continue;
      squares += departure * departure;
      ++count;
    }
    return count == 0 ? -1
                      : std::min(kShades - 1,
                                 static_cast<int>(std::sqrt(squares / count) / kDeepest * kShades));
  }

  const Explanation& explanation_;
  Window steps_;
  size_t columns_;
};

}  // namespace

double axis_position(const Explanation& explanation, size_t edge) {
  const Frame& frame = explanation.frame;
  const size_t step = std::min(edge, frame.steps - 1);
  const Place place = place_in(explanation.recording, frame, {step, step + 1});
  if (place.cycles)
    return static_cast<double>(edge == step ? place.cycles->begin : place.cycles->end);
  if (is_missing(place.start_s)) return static_cast<double>(edge);
  return std::round(1e6 * (edge == step ? place.start_s : place.end_s)) / 1e6;
}

std::string axis_title(const Explanation& explanation) {
  if (explanation.recording.trace() != nullptr) return "cycle";
  return explanation.frame.edges_s.empty() ? "sample" : "seconds";
}

Html heat_map(const Explanation& explanation, Window steps) {
  const HeatMap map(explanation, steps);
  const size_t rows = std::min(kMostSignalRows, explanation.signals.size());
  Html drawn = map.step_bars();
  for (size_t row = 0; row < rows; ++row) drawn += map.row(row);
  const double bottom = kTop + kRowHeight * static_cast<double>(rows);
  return html(
      R"(<svg class="heat" viewBox="0 0 {} {}" role="img" aria-label="Heat map of the signals">{}</svg>)",
      kWidth, bottom + 20, drawn + map.axis(bottom + 14));
}

}  // namespace telltale
