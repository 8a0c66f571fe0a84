#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace telltale {

/// Interpolates between neighbours, as NumPy does. NaN if there are no values.
double quantile_of_sorted(std::span<const double> sorted, double share);

/// The same for values in any order; NaNs are left out.
double quantile(std::vector<double> values, double share);

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

inline double sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// log(1 + x), mirrored below zero.
inline double signed_log(double x) { return std::copysign(std::log(1 + std::abs(x)), x); }
inline double signed_exp(double x) { return std::copysign(std::expm1(std::abs(x)), x); }

}  // namespace telltale
