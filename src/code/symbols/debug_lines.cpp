#include "code/symbols/debug_lines.h"

#include <dwarf.h>
#include <gelf.h>

#include <algorithm>
#include <string_view>

namespace telltale::code {
namespace {

constexpr int kDeepestScope = 24;
constexpr uint64_t kLargestNames = 1 << 20;
constexpr uint64_t kHugeSection = uint64_t{1} << 40;

/// The outermost inlined call that holds the address. libdw's own search recurses without limit.
std::optional<Dwarf_Die> inlined_call_at(Dwarf_Die* scope, uint64_t address, int depth) {
  Dwarf_Die child;
  if (depth > kDeepestScope || dwarf_child(scope, &child) != 0) return std::nullopt;
  do {
    const int tag = dwarf_tag(&child);
    const bool holds = dwarf_haspc(&child, address) == 1;
    if (holds && tag == DW_TAG_inlined_subroutine) return child;
    if (holds) return inlined_call_at(&child, address, depth + 1);
    // Lambdas and local classes lie inside functions that do not hold their code.
    if (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_structure_type ||
        tag == DW_TAG_class_type || tag == DW_TAG_lexical_block) {
      if (auto found = inlined_call_at(&child, address, depth + 1)) return found;
    }
  } while (dwarf_siblingof(&child, &child) == 0);
  return std::nullopt;
}

std::optional<Dwarf_Word> number_of(Dwarf_Die* die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  if (dwarf_formudata(dwarf_attr(die, name, &attribute), &value) != 0) return std::nullopt;
  return value;
}

std::optional<SourceLine> source_line(Dwarf_Die* unit, const char* file, uint64_t line) {
  if (file == nullptr) return std::nullopt;
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
  const bool relative = file[0] != '/' && folder != nullptr && folder[0] == '/';
  return SourceLine{relative ? std::string(folder) + '/' + file : file,
                    static_cast<uint32_t>(line)};
}

/// Null if it cannot be read. `names` is the section that holds the names.
const char* name_of(Elf* elf, size_t names, Elf_Scn* section, GElf_Shdr& header) {
  return gelf_getshdr(section, &header) != nullptr ? elf_strptr(elf, names, header.sh_name)
                                                   : nullptr;
}

// libdw 0.188 reads a string up to its NUL, wherever that is. These two make sure that there is
// one.

bool has_whole_attributes(Dwarf_Die* die) {
  const auto go_on = [](Dwarf_Attribute*, void*) -> int { return DWARF_CB_OK; };
  return dwarf_getattrs(die, go_on, nullptr, 0) == 1;
}

bool has_whole_strings(Elf* elf) {
  size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return false;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    const char* text = name_of(elf, names, section, header);
    std::string_view name = text != nullptr ? text : "";
    if (name.ends_with(".dwo")) name.remove_suffix(4);
    if (!name.ends_with("debug_str") && !name.ends_with("debug_line_str")) continue;
    const Elf_Data* data = elf_getdata(section, nullptr);
    if (data == nullptr || data->d_buf == nullptr || data->d_size == 0) continue;
    if (static_cast<const char*>(data->d_buf)[data->d_size - 1] != '\0') return false;
  }
  return true;
}

std::optional<SourceLine> line_in_unit(Dwarf_Die* unit, uint64_t address) {
  if (!has_whole_attributes(unit)) return std::nullopt;
  if (auto call = inlined_call_at(unit, address, 0)) {
    const auto file = number_of(&*call, DW_AT_call_file);
    const auto line = number_of(&*call, DW_AT_call_line);
    Dwarf_Files* files = nullptr;
    if (file && line && dwarf_getsrcfiles(unit, &files, nullptr) == 0) {
      return source_line(unit, dwarf_filesrc(files, *file, nullptr, nullptr), *line);
    }
  }
  Dwarf_Line* row = dwarf_getsrc_die(unit, address);
  int line = 0;
  if (row == nullptr || dwarf_lineno(row, &line) != 0) return std::nullopt;
  return source_line(unit, dwarf_linesrc(row, nullptr, nullptr), line);
}

}  // namespace

std::optional<uint64_t> debug_information_size(Elf* elf) {
  size_t names = 0;
  GElf_Shdr header;
  if (elf_getshdrstrndx(elf, &names) != 0 ||
      gelf_getshdr(elf_getscn(elf, names), &header) == nullptr || header.sh_size > kLargestNames ||
      (header.sh_flags & SHF_COMPRESSED) != 0) {
    return std::nullopt;
  }
  uint64_t size = 0;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    const char* text = name_of(elf, names, section, header);
    if (text == nullptr) return std::nullopt;
    const std::string_view name = text;
    if (name == ".gnu_debugaltlink" || name.starts_with(".zdebug")) return std::nullopt;
    if (name.find(".debug_") == std::string_view::npos) continue;
    size += std::min(header.sh_size, kHugeSection);
    if (size > kMostDebugBytes) return std::nullopt;
    GElf_Chdr packed;
    if (gelf_getchdr(section, &packed) != nullptr) size += std::min(packed.ch_size, kHugeSection);
  }
  return size != 0 && size <= kMostDebugBytes ? std::optional(size) : std::nullopt;
}

Dwarf* open_debug_information(Elf* elf) {
  Dwarf* dwarf = dwarf_begin_elf(elf, DWARF_C_READ, nullptr);  // It unpacks the sections.
  if (dwarf == nullptr || has_whole_strings(elf)) return dwarf;
  dwarf_end(dwarf);
  return nullptr;
}

std::optional<SourceLine> line_at(Dwarf* dwarf, uint64_t address) {
  // Clang writes no table of address ranges, so each unit is asked.
  Dwarf_Die die;
  uint8_t type = 0;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf, unit, &unit, nullptr, &type, &die, nullptr) == 0;) {
    // Split units would send libdw to other files.
    if (type == DW_UT_compile && dwarf_haspc(&die, address) == 1)
      return line_in_unit(&die, address);
  }
  return std::nullopt;
}

}  // namespace telltale::code
