#include "code/process/modules.h"

#include <elf.h>
#include <fmt/format.h>
#include <sys/auxv.h>
#include <sys/mman.h>

namespace telltale::code {
namespace {

/// Every 64-bit process has the same vdso, so a copy of ours makes it a file like any other.
Descriptor copy_own_vdso() {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(::getauxval(AT_SYSINFO_EHDR));
  Descriptor copy(::memfd_create("vdso", MFD_CLOEXEC));
  if (header == nullptr || !copy) return Descriptor();
  // The section headers come last.
  const size_t size = header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr);
  return ::write(copy.get(), header, size) < 0 ? Descriptor() : std::move(copy);
}

}  // namespace

std::shared_ptr<ElfModule> Modules::behind(pid_t pid, const Mapping& mapping) {
  Backing& backing = *mapping.backing;
  if (backing.lacks_module) return nullptr;
  const Entry* entry = backing.origin ? open_.find({backing.origin->identity}) : nullptr;
  if (entry == nullptr) {
    if (auto file = open(pid, mapping)) entry = enter(std::move(*file), backing.path);
    backing.lacks_module = entry == nullptr;
    backing.origin = entry != nullptr ? entry->origin : nullptr;
  }
  return entry != nullptr ? entry->module : nullptr;
}

std::optional<RegularFile> Modules::open(pid_t pid, const Mapping& mapping) {
  const Backing& backing = *mapping.backing;
  if (backing.path == kVdsoPath) {
    if (mapping.range.start <= UINT32_MAX) return std::nullopt;  // A 32-bit process has another.
    if (!vdso_copy_) vdso_copy_ = copy_own_vdso();
    return RegularFile::open(path_of_descriptor(vdso_copy_.get()), 0);
  }
  if (!names_file(backing.path)) return std::nullopt;

  // As the process sees it, which may be in a container; as we do, since it may have gone.
  auto file = RegularFile::open(fmt::format("/proc/{}/root{}", pid, backing.path), backing.inode);
  if (!file) file = RegularFile::open(backing.path, backing.inode);
  // Deleted files and memfds have no path. The first way to them needs privileges.
  if (!file) {
    file = RegularFile::open(
        fmt::format("/proc/{}/map_files/{:x}-{:x}", pid, mapping.range.start, mapping.range.end),
        backing.inode);
  }
  if (!file && backing.inode != 0) {
    file = RegularFile::open(fmt::format("/proc/{}/exe", pid), backing.inode);
  }
  return file;
}

const Modules::Entry* Modules::enter(RegularFile file, const std::string& path) {
  FileOrigin origin{path, file.inode(), file.identity()};
  const CacheKey key{origin.identity};
  if (const Entry* known = open_.find(key)) return known;
  std::shared_ptr<ElfModule> module = ElfModule::parse(std::move(file));
  if (!module) return nullptr;
  origin.module = module;
  return &open_.put(key, {std::move(module), std::make_shared<FileOrigin>(std::move(origin))});
}

}  // namespace telltale::code
