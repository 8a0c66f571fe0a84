#include "code/process/elf_module.h"

#include <elf.h>

#include <algorithm>
#include <cstring>

namespace telltale::code {
namespace {

constexpr size_t kMostSegments = 128;
constexpr size_t kMostUnwindRows = 1 << 21;
constexpr size_t kRowsPerPage = 128;

/// The start of .eh_frame_hdr, in the one encoding that linkers write.
struct UnwindHeader {
  uint32_t version_and_encodings;
  int32_t frames;
  uint32_t rows;
};
constexpr uint32_t kUsualUnwindEncodings = 0x3b031b01;

/// The start of a frame description, in the encoding that compilers write.
struct FrameDescription {
  uint32_t length;
  uint32_t common_part;
  int32_t function;  ///< Counts from this field.
  uint32_t function_size;
};

std::optional<Architecture> architecture_of(uint16_t machine) {
  if (machine == EM_X86_64) return Architecture::kX86_64;
  if (machine == EM_386) return Architecture::kX86_32;
  if (machine == EM_AARCH64) return Architecture::kAArch64;
  return std::nullopt;
}

}  // namespace

std::shared_ptr<ElfModule> ElfModule::parse(RegularFile file) {
  // The fields up to the machine are the same for both widths.
  const auto header = file.read<Elf32_Ehdr>(0, 1);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return nullptr;
  const auto architecture = architecture_of(header[0].e_machine);
  if (!architecture) return nullptr;

  auto module = std::make_shared<ElfModule>(std::move(file));
  module->architecture_ = *architecture;
  // Like the kernel, go by the machine and not by the class, which a file can lie about.
  if (*architecture == Architecture::kX86_32) {
    module->read_segments<Elf32_Ehdr, Elf32_Phdr>();
  } else {
    module->read_segments<Elf64_Ehdr, Elf64_Phdr>();
  }
  return module;
}

template <typename FileHeader, typename ProgramHeader>
void ElfModule::read_segments() {
  const auto header = file_.read<FileHeader>(0, 1);
  if (header.empty()) return;
  const size_t count = std::min<size_t>(header[0].e_phnum, kMostSegments);
  for (const ProgramHeader& entry : file_.read<ProgramHeader>(header[0].e_phoff, count)) {
    const Segment segment{Range::around(entry.p_offset, 0, entry.p_filesz), entry.p_vaddr};
    if (entry.p_type == PT_LOAD && (entry.p_flags & PF_X) != 0) code_segments_.push_back(segment);
    if (entry.p_type == PT_GNU_EH_FRAME) find_unwind_rows(segment);
  }
}

void ElfModule::find_unwind_rows(const Segment& section) {
  const auto header = file_.read<UnwindHeader>(section.in_file.start, 1);
  if (header.empty() || header[0].version_and_encodings != kUsualUnwindEncodings) return;
  unwind_section_ = section;
  unwind_rows_ = std::min<size_t>(header[0].rows, kMostUnwindRows);
  page_index_.assign((unwind_rows_ + kRowsPerPage - 1) / kRowsPerPage, std::nullopt);
}

std::optional<uint64_t> ElfModule::address_of(uint64_t file_offset) const {
  for (const Segment& segment : code_segments_) {
    if (segment.in_file.contains(file_offset)) {
      return segment.address + (file_offset - segment.in_file.start);
    }
  }
  return std::nullopt;
}

std::vector<ElfModule::UnwindRow> ElfModule::read_rows(size_t first, size_t count) const {
  const uint64_t table = unwind_section_.in_file.start + sizeof(UnwindHeader);
  return file_.read<UnwindRow>(table + first * sizeof(UnwindRow),
                               std::min(count, unwind_rows_ - first));
}

int64_t ElfModule::first_function_of_page(size_t page) {
  std::optional<int32_t>& first = page_index_[page];
  if (!first) {
    const auto rows = read_rows(page * kRowsPerPage, 1);
    first = rows.empty() ? INT32_MAX : rows[0].function;
  }
  return *first;
}

std::optional<Range> ElfModule::function_at(uint64_t address) {
  if (unwind_rows_ == 0) return std::nullopt;
  const auto wanted = static_cast<int64_t>(address - unwind_section_.address);
  size_t page = 0;
  for (size_t end = page_index_.size(); end - page > 1;) {
    const size_t middle = page + (end - page) / 2;
    (first_function_of_page(middle) <= wanted ? page : end) = middle;
  }
  const auto rows = read_rows(page * kRowsPerPage, kRowsPerPage);
  const auto after =
      std::ranges::find_if(rows, [&](UnwindRow row) { return row.function > wanted; });
  if (after == rows.begin()) return std::nullopt;
  // Assembly without unwind information lies in the gaps between the functions that have some.
  const auto range = range_of(after[-1]);
  return range && range->contains(address) ? range : std::nullopt;
}

std::optional<Range> ElfModule::range_of(UnwindRow row) const {
  const auto found =
      file_.read<FrameDescription>(unwind_section_.in_file.start + row.description, 1);
  constexpr auto kField = static_cast<int64_t>(offsetof(FrameDescription, function));
  if (found.empty() || row.description + kField + found[0].function != row.function) {
    return std::nullopt;
  }
  return Range::around(unwind_section_.address + row.function, 0, found[0].function_size);
}

}  // namespace telltale::code
