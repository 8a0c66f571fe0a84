#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "formats/format.h"
#include "formats/trace/trace_limits.h"

namespace telltale::formats {

/// Whether a pattern with * and ? fits the whole name or its last parts, in any letter case:
/// "pc" and "cpu.*" both fit "top.cpu.pc".
bool fits_pattern(std::string_view pattern, const std::string& name);

/// Whether `ReadOptions::signals` asks for it.
bool is_chosen(const ReadOptions& options, const std::string& name);

/// Throws if one of its patterns fits none of the names.
void check_patterns(const ReadJob& job, std::span<const std::string> names);

/// Keeps the signals, each with a `name`, that are asked for. Throws if none is left.
template <typename Named>
void keep_chosen(const ReadJob& job, std::vector<Named>& signals) {
  check_patterns(job, names_in(signals));
  std::erase_if(signals, [&](const Named& signal) { return !is_chosen(job.options, signal.name); });
  if (signals.empty()) throw job.input.error("no column or row holds the values of a signal");
  check_signal_count(job.input, signals.size());
}

/// Removes the "[31:0]" from the end of a name, and returns its width; else 0.
size_t take_bit_range(std::string_view& name);

}  // namespace telltale::formats
