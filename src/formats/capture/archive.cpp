#include "formats/capture/archive.h"

#include <fmt/core.h>

#include <filesystem>

#include <algorithm>
#include "formats/input/archive_reader.h"
#include "formats/input/unpacking.h"

namespace telltale::formats {
namespace {

constexpr size_t kMaxMembers = 65536;

class ArchiveSource : public ByteSource {
 public:
  explicit ArchiveSource(const std::string& path)
      : path_(path), reader_(path, "archive", "copy it again") {
    constexpr size_t kBlockBytes = size_t{64} << 10;
    open_input(path);  // For the usual message if it cannot be opened.
    std::error_code unknown;
    packed_ = std::filesystem::file_size(path, unknown);
    if (unknown) throw Error(path + ": an archive is read twice, so it must be a plain file");
    archive_read_support_format_tar(reader_.get());
    archive_read_support_format_zip(reader_.get());
    archive_read_support_filter_gzip(reader_.get());
    archive_read_support_filter_xz(reader_.get());
    archive_read_support_filter_zstd(reader_.get());
    reader_.check_opened(archive_read_open_filename(reader_.get(), path.c_str(), kBlockBytes));
  }

  /// Moves to the next file, and returns its name; none after the last.
  std::string next() {
    while (archive_entry* entry = reader_.next()) {
      // To pass over a file, a compressed archive has to unpack it.
      claimed_ += std::clamp<int64_t>(archive_entry_size(entry), 0, INT64_MAX / 2);
      check_size(claimed_);
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG) continue;
      if (!std::filesystem::path(name).filename().string().starts_with('.')) return name;
    }
    return {};
  }

  size_t read(std::span<char> buffer) override {
    const size_t count = reader_.read(buffer);
    check_size(unpacked_ += count);
    return count;
  }

 private:
  void check_size(uint64_t unpacked) const {
    check_unpacking(path_, packed_, unpacked, kMaxPackingRatio);
  }

  std::string path_;
  uint64_t packed_ = 0;
  uint64_t claimed_ = 0;
  uint64_t unpacked_ = 0;
  ArchiveReader reader_;
};

}  // namespace

std::vector<std::string> archive_members(const std::string& path) {
  ArchiveSource source(path);
  std::vector<std::string> names;
  for (std::string name = source.next(); !name.empty(); name = source.next()) {
    if (names.size() == kMaxMembers)
      throw Error(fmt::format("{}: the archive has more than {} files", path, kMaxMembers));
    names.push_back(name);
  }
  return names;
}

Input open_archive_member(const std::string& path, const std::string& member) {
  auto source = std::make_unique<ArchiveSource>(path);
  for (std::string name = source->next(); name != member; name = source->next()) {
    if (name.empty()) throw Error(fmt::format("{}: the archive has no '{}'", path, member));
  }
  return {path, std::move(source)};
}

}  // namespace telltale::formats
