#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "code/analysis/code_view.h"
#include "code/process/elf_module.h"

namespace telltale::code {

/// What one call of mmap mapped. Forks share it, and so do its parts if it is split.
struct Backing {
  uint64_t id = 0;
  std::string path;
  uint64_t inode = 0;
  uint64_t file_start = 0;  ///< The address at which offset 0 of the file would lie.
  bool writable = false;

  // Set by `Modules` at the first sample, as most mappings never get one.
  std::shared_ptr<const FileOrigin> origin;
  bool lacks_module = false;
};

struct Mapping {
  Range range;
  std::shared_ptr<Backing> backing;
};

/// The executable mappings of a process. Copies share them until one changes.
class AddressSpace {
 public:
  /// Replaces what it overlaps.
  void add(Mapping mapping);
  /// Null if there is none.
  const Mapping* find(uint64_t address) const;
  /// Roughly the memory that it takes, if it shares nothing.
  size_t bytes() const { return bytes_; }

 private:
  void drop_one();

  std::shared_ptr<std::vector<Mapping>> mappings_;  ///< In order of address.
  size_t bytes_ = 200;
};

}  // namespace telltale::code
