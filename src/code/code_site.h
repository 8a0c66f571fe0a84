#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "code/mix.h"
#include "code/system_call.h"

namespace telltale {

namespace code {
struct FileOrigin;
}

/// A sampled address, and what the code there does. Addresses are the ELF file's own, as objdump
/// and addr2line want them; for generated code they are the process's.
struct CodeSite {
  uint64_t id = 0;     ///< Never reused. An address gets a new one when it is analysed again.
  std::string module;  ///< The mapped path, "[vdso]", "[generated]" or "[unknown]".
  uint64_t offset = 0;
  uint64_t loop_start = 0;  ///< The innermost loop; without one, the function or neighbourhood.
  uint64_t loop_end = 0;    ///< Just past it.
  uint64_t function_start = 0;
  bool decoded = false;  ///< False if the bytes could not be read; the mix is then all zero.
  Mix mix{};
  CallSite call;  ///< Only for code that takes its arguments as this machine's own does.
  std::shared_ptr<const code::FileOrigin> origin;  ///< How `locate` finds the file again.
};

/// What is not known is empty or 0.
struct SourcePlace {
  std::string symbol;  ///< Demangled.
  uint64_t symbol_offset = 0;
  std::string file;
  uint32_t line = 0;  ///< For inlined code, the line of its call in the function `symbol`.
};

/// Reads the module's symbols and debug information, which is slow: keep it for findings and
/// recordings. Works after the process has gone, and from any thread.
SourcePlace locate(const CodeSite& site);

}  // namespace telltale
