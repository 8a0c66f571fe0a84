#include "formats/capture/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <filesystem>

#include "base/text.h"

namespace telltale::formats {
namespace {

constexpr size_t kMaxMembers = 65536;

class ArchiveSource : public ByteSource {
 public:
  explicit ArchiveSource(std::string path) : path_(std::move(path)) {
    constexpr size_t kBlockBytes = size_t{64} << 10;
    open_input(path_);  // For the usual message if it cannot be opened.
    archive_read_support_format_tar(reader_.get());
    archive_read_support_format_zip(reader_.get());
    archive_read_support_filter_gzip(reader_.get());
    archive_read_support_filter_xz(reader_.get());
    archive_read_support_filter_zstd(reader_.get());
    if (archive_read_open_filename(reader_.get(), path_.c_str(), kBlockBytes) != ARCHIVE_OK)
      throw damaged();
  }

  /// Moves to the next file, and returns its name; none after the last.
  std::string next() {
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) return {};
      if (status < ARCHIVE_WARN) throw damaged();
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG) continue;
      if (!std::filesystem::path(name).filename().string().starts_with('.')) return name;
    }
  }

  size_t read(std::span<char> buffer) override {
    const la_ssize_t count = archive_read_data(reader_.get(), buffer.data(), buffer.size());
    if (count < 0) throw damaged();
    return count;
  }

 private:
  Error damaged() const {
    const char* cause = archive_error_string(reader_.get());
    return Error(fmt::format("{}: the archive is damaged or cut short: {}", path_,
                             trim(cause != nullptr ? cause : "no cause is known")),
                 "copy it again");
  }

  std::string path_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(),
                                                                 archive_read_free};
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
