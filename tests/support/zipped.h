#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <map>
#include <string>

namespace telltale::testing {

/// A zip archive of pairs of name and content. Storing is faster than compressing.
template <typename Files = std::map<std::string, std::string>>
std::string zipped(const Files& files, bool is_stored = false) {
  std::string bytes;
  const auto append = [](archive*, void* to, const void* from, size_t size) -> la_ssize_t {
    static_cast<std::string*>(to)->append(static_cast<const char*>(from), size);
    return static_cast<la_ssize_t>(size);
  };
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  if (is_stored) archive_write_zip_set_compression_store(writer);
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open(writer, &bytes, nullptr, append, nullptr);
  for (const auto& [name, content] : files) {
    if (name[0] == '\0') continue;  // The writer would give up.
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_close(writer);
  archive_write_free(writer);
  return bytes;
}

}  // namespace telltale::testing
