#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The kinds of line that `perf script` writes. Its -F option may leave out any field.
namespace telltale::formats {

/// `PROGRAM PID/TID [CPU] TIME: PERIOD EVENT: REST`
struct SampleLine {
  std::string_view program;
  int32_t pid = -1;
  int32_t tid = -1;
  int32_t cpu = -1;
  std::optional<int64_t> time_ns;
  std::optional<uint64_t> period;
  std::string_view event;
  std::string_view rest;  ///< A tracepoint's payload, and the code address if no chain follows.
};

/// `ADDRESS SYMBOL+OFFSET (MODULE)`
struct FrameLine {
  uint64_t address = 0;
  std::string_view symbol;
  uint64_t symbol_offset = 0;
  std::string_view module;
  bool inlined = false;
};

/// `FILE:LINE`, which follows the frame that it describes.
struct SourceLine {
  std::string_view file;
  uint32_t line = 0;
};

std::optional<SampleLine> parse_timed_sample(std::string_view line);
/// Far less distinctive than a timed sample: frames and prose can pass.
std::optional<SampleLine> parse_untimed_sample(std::string_view line);

std::optional<FrameLine> parse_frame(std::string_view line);
/// Finds the code address in `SampleLine::rest`, among whatever else is there.
std::optional<FrameLine> find_frame(std::string_view rest);

std::optional<SourceLine> parse_source(std::string_view line);

}  // namespace telltale::formats
