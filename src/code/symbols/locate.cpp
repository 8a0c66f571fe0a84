#include <elf.h>

#include <memory>
#include <mutex>

#include "code/code_site.h"
#include "code/lru_cache.h"
#include "code/process/elf_module.h"
#include "code/symbols/debug_lines.h"
#include "code/symbols/symbol_table.h"

namespace telltale {
namespace code {
namespace {

/// Keeps the descriptors of sessions without debug information to a few.
constexpr uint64_t kLeastSessionWeight = kMostDebugBytes / 16;
constexpr size_t kMostSections = 4096;

/// A file as elfutils reads it.
struct Session {
  RegularFile file;
  std::unique_ptr<Elf, decltype(&elf_end)> elf{nullptr, &elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf{nullptr, &dwarf_end};
};

std::optional<RegularFile> reopen(const FileOrigin& origin) {
  const std::shared_ptr<const ElfModule> module = origin.module.lock();
  auto file = RegularFile::open(
      module ? path_of_descriptor(module->file().descriptor()) : origin.path, origin.inode);
  if (!file || file->identity() != origin.identity) return std::nullopt;
  return file;
}

/// libelf allocates for every section at once, and a count of 0 stands for one of any size.
bool has_few_sections(const RegularFile& file) {
  const auto narrow = file.read<Elf32_Ehdr>(0, 1);
  const auto wide = file.read<Elf64_Ehdr>(0, 1);
  if (narrow.empty() || wide.empty() || wide[0].e_ident[EI_DATA] != ELFDATA2LSB) return false;
  const size_t count =
      wide[0].e_ident[EI_CLASS] == ELFCLASS32 ? narrow[0].e_shnum : wide[0].e_shnum;
  return count != 0 && count <= kMostSections;
}

Session* session_for(const FileOrigin& origin) {
  static LruCache<Session> sessions(kMostDebugBytes);
  const CacheKey key{origin.identity};
  if (Session* known = sessions.find(key)) return known;
  std::optional<RegularFile> file = reopen(origin);
  if (!file || !has_few_sections(*file)) return nullptr;

  Session opened{std::move(*file)};
  elf_version(EV_CURRENT);
  opened.elf.reset(elf_begin(opened.file.descriptor(), ELF_C_READ, nullptr));
  if (!opened.elf) return nullptr;
  const std::optional<uint64_t> size = debug_information_size(opened.elf.get());
  // Older sessions make room before this one loads its sections.
  Session& session =
      sessions.put(key, std::move(opened), std::max(size.value_or(0), kLeastSessionWeight));
  if (size) session.dwarf.reset(open_debug_information(session.elf.get()));
  return &session;
}

}  // namespace
}  // namespace code

SourcePlace locate(const CodeSite& site) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const code::Session* session = site.origin ? code::session_for(*site.origin) : nullptr;
  SourcePlace place;
  if (session == nullptr) return place;
  if (auto symbol = code::symbol_at(session->elf.get(), session->file, site.offset)) {
    place.symbol = std::move(symbol->name);
    place.symbol_offset = site.offset - symbol->address;
  }
  if (auto line =
          session->dwarf ? code::line_at(session->dwarf.get(), site.offset) : std::nullopt) {
    place.file = std::move(line->file);
    place.line = line->line;
  }
  return place;
}

}  // namespace telltale
