#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string_view>

#include "code/lru_cache.h"
#include "code/process/address_space.h"
#include "code/process/elf_module.h"

namespace telltale::code {

inline constexpr std::string_view kVdsoPath = "[vdso]";

/// The kernel calls other mappings "//anon", "[heap]" and the like.
inline bool names_file(std::string_view path) { return path.starts_with('/') && path != "//anon"; }

/// Opens the files behind mappings, once for all processes, and keeps a few of them open.
class Modules {
 public:
  /// Null for anonymous memory, and for files that cannot be opened or are not ELF.
  std::shared_ptr<ElfModule> behind(pid_t pid, const Mapping& mapping);

 private:
  struct Entry {
    std::shared_ptr<ElfModule> module;
    std::shared_ptr<const FileOrigin> origin;
  };

  std::optional<RegularFile> open(pid_t pid, const Mapping& mapping);
  const Entry* enter(RegularFile file, const std::string& path);

  LruCache<Entry> open_{64};  ///< By the file's identity.
  Descriptor vdso_copy_;
};

}  // namespace telltale::code
