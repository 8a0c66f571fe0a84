#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "recording/live.h"

// Where and when a measurement began.
namespace telltale {

std::string this_host();

/// Fills in the host and the calendar time, from `monotonic_start_ns`.
void set_origin(live::Header& header);

/// Notices when the calendar jumps against the clock that samples are stamped with.
class Calendar {
 public:
  std::optional<live::Clock> check(const live::Header& header, int64_t time_ns);

 private:
  std::optional<int64_t> told_start_ns_;
};

}  // namespace telltale
