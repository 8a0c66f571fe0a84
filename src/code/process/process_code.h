#pragma once

#include <sys/types.h>

#include "code/analysis/code_view.h"
#include "code/process/address_space.h"
#include "code/process/modules.h"

namespace telltale::code {

/// A process's code: from its files where it cannot have changed, otherwise from its memory.
class ProcessCode final : public CodeView {
 public:
  /// Where an address lies.
  struct Place {
    const Mapping* mapping = nullptr;
    std::shared_ptr<ElfModule> module;  ///< Null outside the code of an ELF file.
    uint64_t bias = 0;                  ///< The process's address less the module's.

    /// Whether the file has the very bytes that run.
    bool is_fixed() const { return module && !mapping->backing->writable; }
  };

  ProcessCode(pid_t pid, const AddressSpace& space, Modules& modules)
      : pid_(pid), space_(space), modules_(modules) {}

  Place place_of(uint64_t address);

  Excerpt read(uint64_t address, Range wanted) override;
  std::optional<Range> function_at(uint64_t address) override;
  std::optional<uint64_t> pointer_at(uint64_t address) override;
  bool in_vdso(uint64_t address) override;
  std::optional<uint64_t> version_at(uint64_t address) override;

 private:
  pid_t pid_;
  const AddressSpace& space_;
  Modules& modules_;
};

}  // namespace telltale::code
