#pragma once

#include <string_view>

#include "recording/channel.h"

namespace telltale::formats {

/// What a counting tool printed for one event, in one place and one interval.
struct Figures {
  double value = kMissing;  ///< Already scaled up for the time without a counter.
  bool is_supported = true;
  double running_ns = kMissing;
  double running_percent = 100;
  double spread_percent = kMissing;

  /// Not counted because the counter was never due to run, as when its task slept throughout.
  bool is_idle() const {
    return is_missing(value) && is_supported && running_percent >= 100 && !(running_ns > 0);
  }
};

/// One line of counts. Its texts point into that line.
struct Count {
  double time_s = kMissing;  ///< The end of its interval, if there are intervals.
  std::string_view place;    ///< A CPU, core, socket or thread; empty for the whole.
  std::string_view event;
  std::string_view unit;
  std::string_view cgroup;
  Figures figures;
};

/// What was watched. It decides how the counts of a hybrid processor combine.
enum class Scope { kUnknown, kTask, kSystem };

}  // namespace telltale::formats
