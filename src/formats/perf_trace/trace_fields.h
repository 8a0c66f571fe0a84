#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/perf_script/script_line.h"

// The fields of `perf script` that make a trace, as tools/perf/builtin-script.c prints them.
namespace telltale::formats {

/// `FLAGS FROM SYMBOL (MODULE) => TO SYMBOL (MODULE)`, from Intel PT, BTS or CoreSight.
struct BranchLine {
  std::optional<uint64_t> kind;  ///< As docs/traces.md numbers them.
  std::optional<FrameLine> from;
  uint64_t to = 0;
  std::string_view target;  ///< All that follows the arrow.
};

/// `text` is what follows the event, or a whole line without one.
std::optional<BranchLine> parse_branch(std::string_view text);

/// `0xFROM(MODULE)/0xTO(MODULE)/M/...`
struct StackedBranch {
  FrameLine from;
  uint64_t to = 0;
  std::optional<uint64_t> mispredicted;
};

struct SampledRegister {
  std::string_view name;
  uint64_t value = 0;
  uint32_t width = 64;
  bool is_second_set =
      false;  ///< Both iregs and uregs were printed, and this is one of the latter.
};

/// What ends a line with `-F +iregs,+uregs,+brstack`.
struct TraceTail {
  std::vector<SampledRegister> registers;
  std::vector<StackedBranch> branches;  ///< Newest first.

  /// Removes the tail from the line. False if there is none.
  bool take_from(std::string_view& line);
};

/// What went wrong, if this is a decoder's "instruction trace error".
std::optional<std::string_view> parse_decoder_error(std::string_view line);

/// Whether a line holds any of the above.
bool is_trace_line(std::string_view line);

}  // namespace telltale::formats
