#pragma once

#include <string>
#include <vector>

#include "recording/channel.h"
#include "report/html/markup.h"

namespace telltale {

struct ChartAxis {
  std::string title;
  double least = 0;
  double most = 1;
  bool logarithmic = false;
  std::vector<double> ticks;  ///< By default, round numbers.
};

struct ChartPoint {
  double x = 0;
  double y = 0;
  double low = kMissing;  ///< With `high`, an interval round `y`.
  double high = kMissing;
  std::string label;  ///< Shown under the pointer.
};

struct Series {
  enum class Style { kLine, kBold, kGuide, kMarkedLine, kDots };

  std::string name;  ///< For the legend, if not empty.
  std::vector<ChartPoint> points;
  Style style = Style::kLine;
};

struct Chart {
  std::string description;  ///< For those who cannot see it.
  ChartAxis x;
  ChartAxis y;
  std::vector<Series> series;
  double width = 340;
  double height = 300;
};

/// Logarithmic, from the power of ten below `least` to that above `most`.
ChartAxis decades_axis(std::string title, double least, double most);

std::vector<double> ticks_of(const ChartAxis& axis);

/// Inline SVG, with its legend.
Html draw(const Chart& chart);

}  // namespace telltale
