#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/progress.h"

namespace telltale {

inline constexpr std::string_view kMonitorKind = "marcnnet";

/// What is left empty, the captures decide.
struct MonitorOptions {
  std::string network;  ///< "compact", "paper" or "levels".
  bool paper_spectrum = false;
  std::optional<size_t> window;
  std::optional<size_t> step;
  std::optional<size_t> averages;
  std::optional<size_t> hop;
  bool discover = false;  ///< Even where there are annotations.
  size_t restarts = 2;    ///< Networks to train for each program, of which the best is kept.
  uint64_t seed = 1;
  Progress progress = ignore_progress;
};

}  // namespace telltale
