#pragma once

#include <libelf.h>

#include <cstdint>
#include <optional>
#include <string>

#include "code/process/regular_file.h"

namespace telltale::code {

struct Symbol {
  std::string name;  ///< Demangled.
  uint64_t address = 0;
};

/// The function that holds an ELF address. The table is streamed from `file`, since a large
/// program's would double the watcher's memory.
std::optional<Symbol> symbol_at(Elf* elf, const RegularFile& file, uint64_t address);

}  // namespace telltale::code
