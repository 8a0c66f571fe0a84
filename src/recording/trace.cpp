#include "recording/trace.h"

#include <algorithm>

namespace telltale {

void Stamps::add(double stamp) {
  const size_t row = size_++;
  if (!paces_.empty()) {
    Pace& pace = paces_.back();
    if (row == pace.first_row + 1) pace.step = stamp - pace.first;
    if (pace.at(row) == stamp) return;
  }
  paces_.push_back({row, stamp, 0});
}

double Stamps::at(size_t row) const {
  return std::prev(std::ranges::upper_bound(paces_, row, {}, &Pace::first_row))->at(row);
}

}  // namespace telltale
