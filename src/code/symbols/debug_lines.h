#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string>

namespace telltale::code {

struct SourceLine {
  std::string file;
  uint32_t line = 0;
};

inline constexpr uint64_t kMostDebugBytes = 8 << 20;

/// The bytes that libdw would hold in memory for this file. Nothing if it has no debug information,
/// has more than the above, or refers to another file for it: libdw would open that path, whatever
/// lies there.
std::optional<uint64_t> debug_information_size(Elf* elf);

/// For `dwarf_end` to close. Null if there is none, or it is damaged.
Dwarf* open_debug_information(Elf* elf);

/// The line of an ELF address. For inlined code, that of the outermost inlined call.
std::optional<SourceLine> line_at(Dwarf* dwarf, uint64_t address);

}  // namespace telltale::code
