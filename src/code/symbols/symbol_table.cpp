#include "code/symbols/symbol_table.h"

#include <cxxabi.h>
#include <gelf.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace telltale::code {
namespace {

constexpr size_t kMostSymbols = 1 << 21;
constexpr size_t kSymbolsPerRead = 2048;
constexpr size_t kLongestName = 1024;
/// Each back reference in a mangled name can multiply the length of the demangled one.
constexpr int kMostBackReferences = 28;

struct Candidate {
  uint64_t address = 0;
  uint32_t name = 0;
};

int back_references(std::string_view name) {
  int count = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    if (name[at] != 'S' && name[at] != 'T') continue;
    const size_t end = name.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at);
    if (end != std::string_view::npos && name[end] == '_') ++count;
  }
  return count;
}

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z") || back_references(name) > kMostBackReferences) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? std::string(std::string_view(text.get()).substr(0, kLongestName)) : name;
}

/// The function that covers the address, or else the last one to start before it, if unsized.
template <typename Entry>
std::optional<Candidate> search(const RegularFile& file, const GElf_Shdr& table, uint64_t address) {
  const size_t count = std::min<size_t>(table.sh_size / sizeof(Entry), kMostSymbols);
  std::optional<Candidate> label;
  uint64_t latest_start = 0;
  for (size_t first = 0; first < count; first += kSymbolsPerRead) {
    for (const Entry& entry : file.read<Entry>(table.sh_offset + first * sizeof(Entry),
                                               std::min(kSymbolsPerRead, count - first))) {
      const int type = GELF_ST_TYPE(entry.st_info);
      const bool global_label = type == STT_NOTYPE && GELF_ST_BIND(entry.st_info) == STB_GLOBAL;
      if (type != STT_FUNC && type != STT_GNU_IFUNC && !global_label) continue;
      if (entry.st_shndx == SHN_UNDEF || entry.st_value > address) continue;
      const Candidate candidate{entry.st_value, entry.st_name};
      if (address - entry.st_value < entry.st_size) return candidate;
      if (entry.st_value < latest_start) continue;
      latest_start = entry.st_value;
      label = entry.st_size == 0 ? std::optional(candidate) : std::nullopt;
    }
  }
  // Among dynamic symbols alone, the last label may be many hidden functions away.
  return table.sh_type == SHT_SYMTAB ? label : std::nullopt;
}

}  // namespace

std::optional<Symbol> symbol_at(Elf* elf, const RegularFile& file, uint64_t address) {
  std::optional<GElf_Shdr> table;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) break;
    if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !table)) table = header;
  }
  GElf_Shdr strings;
  if (!table || gelf_getshdr(elf_getscn(elf, table->sh_link), &strings) == nullptr) {
    return std::nullopt;
  }
  const auto found = gelf_getclass(elf) == ELFCLASS32 ? search<Elf32_Sym>(file, *table, address)
                                                      : search<Elf64_Sym>(file, *table, address);
  if (!found) return std::nullopt;
  const std::vector<char> text = file.read<char>(strings.sh_offset + found->name, kLongestName);
  return Symbol{demangled({text.begin(), std::ranges::find(text, '\0')}), found->address};
}

}  // namespace telltale::code
