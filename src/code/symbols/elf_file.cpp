#include "code/symbols/elf_file.h"

#include <gelf.h>

#include "base/error.h"
#include "code/symbols/debug_lines.h"
#include "code/symbols/symbol_table.h"

namespace telltale {

struct ElfFile::State {
  std::string path;
  uint64_t load_address;
  code::RegularFile file;
  std::unique_ptr<Elf, decltype(&elf_end)> elf{nullptr, &elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf{nullptr, &dwarf_end};
  uint64_t thumb_bit = 0;  ///< Arm marks the symbols of Thumb code by their lowest bit.
};

ElfFile::ElfFile(const std::string& path, uint64_t load_address) {
  auto file = code::RegularFile::open(path, 0);
  if (!file) throw Error(path + ": no such file, or it cannot be read");
  state_ = std::make_unique<State>(State{path, load_address, std::move(*file)});
  elf_version(EV_CURRENT);
  state_->elf.reset(elf_begin(state_->file.descriptor(), ELF_C_READ, nullptr));
  GElf_Ehdr header;
  if (gelf_getehdr(state_->elf.get(), &header) == nullptr) {
    throw Error(path + ": not an ELF file", "give the program or firmware that was traced");
  }
  state_->thumb_bit = header.e_machine == EM_ARM;
  state_->dwarf.reset(code::open_debug_information(state_->elf.get()));
}

ElfFile::~ElfFile() = default;

void ElfFile::name(Site& site) const {
  if (!site.symbol.empty() || site.address < state_->load_address) return;
  const uint64_t address = site.address - state_->load_address;
  auto symbol = code::symbol_at(state_->elf.get(), state_->file, address | state_->thumb_bit);
  if (!symbol) return;
  site.module = state_->path;
  site.symbol = std::move(symbol->name);
  site.symbol_offset = address - (symbol->address & ~state_->thumb_bit);
  if (auto line = state_->dwarf ? code::line_at(state_->dwarf.get(), address) : std::nullopt) {
    site.file = std::move(line->file);
    site.line = line->line;
  }
}

}  // namespace telltale
