#include "formats/capture/archive.h"

#include <fmt/core.h>

#include <filesystem>

#include "formats/input/archive_reader.h"

namespace telltale::formats {
namespace {

constexpr size_t kMaxMembers = 65536;

class ArchiveSource : public ByteSource {
 public:
  explicit ArchiveSource(const std::string& path) : reader_(path, "archive", "copy it again") {
    constexpr size_t kBlockBytes = size_t{64} << 10;
    open_input(path);  // For the usual message if it cannot be opened.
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
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG) continue;
      if (!std::filesystem::path(name).filename().string().starts_with('.')) return name;
    }
    return {};
  }

  size_t read(std::span<char> buffer) override { return reader_.read(buffer); }

 private:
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
