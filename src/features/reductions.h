#pragma once

#include <span>

// Summaries of a series. Each passes over missing steps, and is missing if too few are left.
namespace telltale {

double mean_of(std::span<const double> series);
/// What the sum would be over `steps` steps like these.
double total_of(std::span<const double> series, size_t steps);
double lowest_of(std::span<const double> series);
double highest_of(std::span<const double> series);
/// The standard deviation.
double spread_of(std::span<const double> series);
/// The mean distance from one step to the next.
double mean_step_of(std::span<const double> series);
/// The mean of the second half less that of the first.
double trend_of(std::span<const double> series);

}  // namespace telltale
