#include "formats/counts/hybrid.h"

#include <algorithm>
#include <cmath>

namespace telltale::formats {
namespace {

double enabled_ns(const Figures& figures) {
  return figures.running_ns * 100 / figures.running_percent;
}

/// Allows for a percentage with two decimals, and for counters that start one after another.
bool was_enabled_for(const Figures& figures, double duration_ns) {
  return std::abs(enabled_ns(figures) / duration_ns - 1) <= 0.02 + 0.01 / figures.running_percent;
}

}  // namespace

double combine_kinds_of_core(std::span<const Figures> kinds, Scope scope) {
  double sum = 0;
  double weighted_sum = 0;
  double weights = 0;
  for (const Figures& kind : kinds) {
    const double weight = kind.running_ns > 0 ? kind.running_ns : kind.running_percent;
    sum += kind.value;
    weighted_sum += kind.value * weight;
    weights += weight;
  }
  return scope == Scope::kTask && weights > 0 ? std::round(weighted_sum / weights) : sum;
}

Scope guess_scope(std::span<const Figures> kinds, double clock_ns) {
  // A task's counters are all enabled for as long as it runs. A system's are enabled on every
  // core of their kind, so only together do they match the clock.
  const Figures& surest = *std::ranges::max_element(kinds, {}, &Figures::running_percent);
  if (surest.running_ns > 0) {
    const double task_ns = clock_ns > 0 ? clock_ns : enabled_ns(surest);
    const auto matches = [&](const Figures& kind) {
      return kind.running_percent == 0 || was_enabled_for(kind, task_ns);
    };
    if (!std::ranges::all_of(kinds, matches)) return Scope::kSystem;
    if (clock_ns > 0) return Scope::kTask;
  }
  // A task is on one kind of core at a time.
  double percent = 0;
  for (const Figures& kind : kinds) percent += kind.running_percent;
  return percent <= 101 ? Scope::kTask : Scope::kSystem;
}

}  // namespace telltale::formats
