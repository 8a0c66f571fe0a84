#include "formats/zip/zip.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/input/archive_reader.h"
#include "formats/input/limits.h"
#include "formats/input/unpacking.h"

namespace telltale::formats {
namespace {

/// Each look-up reads the index afresh.
constexpr size_t kMaxEntries = 4096;

Error too_large(std::string_view name, std::string_view what) {
  return Error(
      fmt::format("{}: the zip archive {} more than {} MiB", name, what, kMaxArchiveBytes >> 20),
      "save it as CSV, which may be of any size");
}

ArchiveReader open_entries(std::string_view name, std::string_view bytes) {
  ArchiveReader reader(name, "zip archive", "copy or save the file again, without a password");
  // By its index alone, so that passing over an entry never unpacks it.
  archive_read_support_format_zip_seekable(reader.get());
  reader.check_opened(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()));
  return reader;
}

}  // namespace

bool is_zip(std::string_view head) { return head.starts_with("PK\3\4"); }

Zip::Zip(Input& input) : name_(input.name()) {
  for (std::string_view chunk = input.peek(); !chunk.empty(); chunk = input.peek()) {
    if (bytes_.size() + chunk.size() > kMaxArchiveBytes) throw too_large(name_, "takes");
    bytes_ += chunk;
    input.skip(chunk.size());
  }
  ArchiveReader entries = open_entries(name_, bytes_);
  for (size_t count = 1; entries.next() != nullptr; ++count) {
    if (count <= kMaxEntries) continue;
    throw Error(fmt::format("{}: the zip archive has more than {} entries", name_, kMaxEntries));
  }
}

std::optional<std::string> Zip::unpack(std::string_view path) {
  ArchiveReader entries = open_entries(name_, bytes_);
  archive_entry* entry = entries.next();
  for (; entry != nullptr; entry = entries.next()) {
    const char* name = archive_entry_pathname(entry);
    if (name != nullptr && equal_ignoring_case(name, path)) break;
  }
  if (entry == nullptr) return std::nullopt;
  const auto claimed = static_cast<size_t>(archive_entry_size(entry));
  if (claimed > kMaxArchiveBytes - unpacked_bytes_) throw too_large(name_, "unpacks to");
  check_unpacking(name_, bytes_.size(), unpacked_bytes_ + claimed, kMaxKeptRatio);
  std::string content;
  content.reserve(claimed);
  for (std::array<char, 65536> chunk{};;) {
    const size_t count = entries.read(chunk);
    if (count == 0) return content;
    unpacked_bytes_ += count;
    if (unpacked_bytes_ > kMaxArchiveBytes) throw too_large(name_, "unpacks to");
    check_unpacking(name_, bytes_.size(), unpacked_bytes_, kMaxKeptRatio);
    content.append(chunk.data(), count);
  }
}

}  // namespace telltale::formats
