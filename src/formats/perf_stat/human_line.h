#pragma once

#include <optional>
#include <string_view>

#include "formats/counts/count.h"

// The lines that `perf stat` writes for people.
namespace telltale::formats {

/// `[TIME] [PLACE [CPUS]] VALUE [UNIT] EVENT [CGROUP] [# METRIC] [( +- SPREAD% )] [(PERCENT%)]`
///
/// A program's own output can look much like this. So a line must be padded into columns or name
/// an event, and both if it has no time and is not `in_block` below a heading.
bool parse_human_line(std::string_view line, bool in_block, Count& count);

/// Whether the line only adds a metric to the count above it.
bool is_metric_line(std::string_view line);

/// "Performance counter stats for ...:"
std::optional<Scope> parse_heading(std::string_view line);

/// "1.25 seconds time elapsed"
std::optional<double> parse_elapsed_s(std::string_view line);

/// "0.91 seconds user", "0.02 seconds sys"
bool is_cpu_time_line(std::string_view line);

}  // namespace telltale::formats
