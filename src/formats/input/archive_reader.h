#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <memory>
#include <span>
#include <string>

#include "base/error.h"
#include "base/text.h"

namespace telltale::formats {

/// libarchive's reader, whose failures become errors. Its user chooses the formats, and opens it.
class ArchiveReader {
 public:
  /// An error calls it `what`, and ends with the `hint`.
  ArchiveReader(std::string_view name, std::string_view what, std::string hint)
      : subject_(fmt::format("{}: the {}", name, what)), hint_(std::move(hint)) {}

  archive* get() const { return reader_.get(); }
  void check_opened(int status) const {
    if (status != ARCHIVE_OK) throw damaged();
  }

  /// Null after the last.
  archive_entry* next() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(get(), &entry);
    if (status < ARCHIVE_WARN) throw damaged();
    return status == ARCHIVE_EOF ? nullptr : entry;
  }

  size_t read(std::span<char> buffer) {
    const la_ssize_t count = archive_read_data(get(), buffer.data(), buffer.size());
    if (count < 0) throw damaged();
    return count;
  }

 private:
  Error damaged() const {
    const char* cause = archive_error_string(get());
    return Error(fmt::format("{} is damaged or cut short: {}", subject_,
                             trim(cause != nullptr ? cause : "no cause is known")),
                 hint_);
  }

  std::string subject_;
  std::string hint_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(),
                                                                 archive_read_free};
};

}  // namespace telltale::formats
