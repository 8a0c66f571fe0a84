#include <archive.h>
#include <archive_entry.h>

#include "harness.h"

namespace telltale::fuzz {
namespace {

/// So that a change to a file's content reaches its parser, and is not stopped by the checksum.
std::string zipped(std::string_view files) {
  std::string bytes(64 * files.size() + 1024, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_zip_set_compression_store(writer);
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : files_in(files)) {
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
  return bytes.substr(0, used);
}

}  // namespace

void try_input(std::string_view bytes) {
  read_as({"xlsx", "ila"}, bytes.starts_with("== ") ? zipped(bytes) : std::string(bytes));
}

}  // namespace telltale::fuzz
