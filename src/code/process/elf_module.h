#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "code/analysis/code_view.h"
#include "code/process/regular_file.h"

namespace telltale::code {

/// An executable or library. Only its program headers count, as they do for the loader: stripping
/// leaves them, and reading them takes the same small memory whatever the file claims.
class ElfModule {
 public:
  /// Null unless it is ELF for an architecture that has a decoder.
  static std::shared_ptr<ElfModule> parse(RegularFile file);

  explicit ElfModule(RegularFile file) : file_(std::move(file)) {}

  const RegularFile& file() const { return file_; }
  Architecture architecture() const { return architecture_; }
  /// The ELF address of the code at an offset in the file.
  std::optional<uint64_t> address_of(uint64_t file_offset) const;
  /// The function round an ELF address, by the unwind table.
  std::optional<Range> function_at(uint64_t address);

 private:
  struct Segment {
    Range in_file;
    uint64_t address;
  };
  /// A row of .eh_frame_hdr. Both count from the start of that section.
  struct UnwindRow {
    int32_t function;
    int32_t description;
  };

  template <typename FileHeader, typename ProgramHeader>
  void read_segments();
  void find_unwind_rows(const Segment& section);
  std::vector<UnwindRow> read_rows(size_t first, size_t count) const;
  int64_t first_function_of_page(size_t page);
  std::optional<Range> range_of(UnwindRow row) const;

  RegularFile file_;
  Architecture architecture_ = kHostArchitecture;
  std::vector<Segment> code_segments_;
  Segment unwind_section_{};
  size_t unwind_rows_ = 0;
  /// The table stays in the file. This remembers the first function of each page that was read.
  std::vector<std::optional<int32_t>> page_index_;
};

/// Enough to find a module again after its processes have gone.
struct FileOrigin {
  std::string path;
  uint64_t inode = 0;
  uint64_t identity = 0;
  std::weak_ptr<const ElfModule> module;  ///< While it stays open, even a deleted file is at hand.
};

}  // namespace telltale::code
