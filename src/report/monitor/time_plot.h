#pragma once

#include <string>
#include <vector>

#include "base/matrix.h"
#include "models/monitor/alert.h"
#include "report/html/markup.h"

namespace telltale {

/// A figure over time. All have the same margins, so that they line up one above the other.
class TimePlot {
 public:
  TimePlot(double duration_s, double height) : duration_s_(duration_s), height_(height) {}

  // Heights are shares of the whole, from the top.
  void add_image(const Matrix& shades, double begin_s, double end_s);
  void add_bar(double begin_s, double end_s, double top, double bottom, const std::string& title);
  void add_line(const std::vector<std::pair<double, double>>& points);
  void add_label(double at, const std::string& text);
  void add_alert(const Alert& alert, const std::string& title);

  Html draw(const std::string& description) const;

 private:
  double x(double time_s) const;
  double y(double share) const;

  double duration_s_;
  double height_;
  Html content_;
};

}  // namespace telltale
