#pragma once

#include <fmt/core.h>

#include "formats/input/input.h"
#include "formats/input/limits.h"
#include "formats/input/scan.h"

namespace telltale::formats {

inline void check_trace_bytes(const Input& input, size_t bytes) {
  if (bytes <= kMaxTraceBytes) return;
  throw input.error(fmt::format("the trace takes more than {} GiB", kMaxTraceBytes >> 30),
                    "choose fewer signals with --signals, or split the file");
}

inline void check_signal_count(const Input& input, size_t count) {
  if (count <= kMaxChannels) return;
  throw input.error(fmt::format("there are more than {} signals", kMaxChannels),
                    "choose fewer with --signals");
}

inline uint32_t checked_width(const Input& input, std::string_view signal, size_t width) {
  if (width <= kMaxSignalBits) return width;
  throw input.error(fmt::format("{} is wider than {} bits", in_quotes(signal), kMaxSignalBits),
                    "leave it out with --signals");
}

}  // namespace telltale::formats
