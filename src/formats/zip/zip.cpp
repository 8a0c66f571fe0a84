#include "formats/zip/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/input/limits.h"

namespace telltale::formats {
namespace {

/// Each look-up reads the index afresh.
constexpr size_t kMaxEntries = 4096;

Error too_large(std::string_view name, std::string_view what) {
  return Error(
      fmt::format("{}: the zip archive {} more than {} MiB", name, what, kMaxArchiveBytes >> 20),
      "save it as CSV, which may be of any size");
}

class Entries {
 public:
  Entries(std::string_view name, std::string_view bytes) : name_(name) {
    // By its index alone, so that passing over an entry never unpacks it.
    archive_read_support_format_zip_seekable(reader_.get());
    if (archive_read_open_memory(reader_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
      throw damaged();
  }

  /// Null after the last.
  archive_entry* next() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader_.get(), &entry);
    if (status < ARCHIVE_WARN) throw damaged();
    return status == ARCHIVE_EOF ? nullptr : entry;
  }

  size_t read(std::span<char> buffer) {
    const la_ssize_t count = archive_read_data(reader_.get(), buffer.data(), buffer.size());
    if (count < 0) throw damaged();
    return count;
  }

 private:
  Error damaged() const {
    const char* cause = archive_error_string(reader_.get());
    return Error(fmt::format("{}: the zip archive is damaged or cut short: {}", name_,
                             trim(cause != nullptr ? cause : "no cause is known")),
                 "copy or save the file again, without a password");
  }

  std::string_view name_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(),
                                                                 archive_read_free};
};

}  // namespace

bool is_zip(std::string_view head) { return head.starts_with("PK\3\4"); }

Zip::Zip(Input& input) : name_(input.name()) {
  for (std::string_view chunk = input.peek(); !chunk.empty(); chunk = input.peek()) {
    if (bytes_.size() + chunk.size() > kMaxArchiveBytes) throw too_large(name_, "takes");
    bytes_ += chunk;
    input.skip(chunk.size());
  }
  Entries entries(name_, bytes_);
  for (size_t count = 1; entries.next() != nullptr; ++count) {
    if (count <= kMaxEntries) continue;
    throw Error(fmt::format("{}: the zip archive has more than {} entries", name_, kMaxEntries));
  }
}

std::optional<std::string> Zip::unpack(std::string_view path) {
  Entries entries(name_, bytes_);
  archive_entry* entry = entries.next();
  for (; entry != nullptr; entry = entries.next()) {
    const char* name = archive_entry_pathname(entry);
    if (name != nullptr && equal_ignoring_case(name, path)) break;
  }
  if (entry == nullptr) return std::nullopt;
  const auto claimed = static_cast<size_t>(archive_entry_size(entry));
  if (claimed > kMaxArchiveBytes - unpacked_bytes_) throw too_large(name_, "unpacks to");
  std::string content;
  content.reserve(claimed);
  for (std::array<char, 65536> chunk{};;) {
    const size_t count = entries.read(chunk);
    if (count == 0) return content;
    unpacked_bytes_ += count;
    if (unpacked_bytes_ > kMaxArchiveBytes) throw too_large(name_, "unpacks to");
    content.append(chunk.data(), count);
  }
}

}  // namespace telltale::formats
