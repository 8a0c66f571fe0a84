#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "base/error.h"
#include "sensors/sensor.h"

namespace telltale::testing {

using Observations = std::vector<Observation>;

template <typename T>
std::vector<T> all(const Observations& observations) {
  std::vector<T> found;
  for (const Observation& observation : observations) {
    if (const T* wanted = std::get_if<T>(&observation)) found.push_back(*wanted);
  }
  return found;
}

/// A letter for each: Sample, Mapping, Fork, eXec, Exit, Counts, Trouble.
inline std::string outline(const Observations& observations) {
  std::string letters;
  for (const Observation& observation : observations) letters += "SMFXECT"[observation.index()];
  return letters;
}

inline bool is_in_order(const Observations& observations) {
  return std::ranges::is_sorted(observations, {}, time_of);
}

/// The message and hint of the error that `action` throws.
template <typename Action>
std::string failure_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return std::string(error.what()) + "\nhint: " + error.hint();
  }
  return "no failure";
}

}  // namespace telltale::testing
