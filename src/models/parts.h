#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

// What the forms share in checking, explaining and narrowing themselves.
namespace telltale {

inline bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

template <typename Items>
auto picked(const Items& items, std::span<const uint32_t> indices) {
  std::vector<typename Items::value_type> result;
  result.reserve(indices.size());
  for (const uint32_t index : indices) result.push_back(items[index]);
  return result;
}

/// For each of `count` features that is among `kept`, its place there.
inline std::vector<uint32_t> places_among(std::span<const uint32_t> kept, size_t count) {
  std::vector<uint32_t> places(count);
  for (uint32_t i = 0; i < kept.size(); ++i) places[kept[i]] = i;
  return places;
}

/// The slope of `curve` between `from` and `from + change`.
template <typename Curve>
double chord_slope(Curve curve, double from, double change) {
  constexpr double kShortestChord = 1e-8;  // A shorter one would divide rounding errors.
  if (std::abs(change) < kShortestChord) change = kShortestChord;
  return (curve(from + change) - curve(from)) / change;
}

/// `Form::margins` for a form that has no faster way.
template <typename Form, typename Rows>
void score_each(const Form& form, const Rows& rows, std::span<float> out) {
  for (size_t row = 0; row < rows.rows(); ++row) out[row] = form.margin(rows.row(row));
}

}  // namespace telltale
