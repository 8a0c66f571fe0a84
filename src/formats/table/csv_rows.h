#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"
#include "formats/table/csv_layout.h"
#include "formats/table/csv_records.h"

namespace telltale::formats {

/// The rows below a table's header, each with one cell for each name.
class CsvRows {
 public:
  /// Reads up to the header.
  explicit CsvRows(const ReadJob& job, NumberTest is_number = is_decimal_number);

  const std::vector<std::string>& header() const { return layout_.header; }
  const CsvLayout& layout() const { return layout_; }
  char separator() const { return layout_.separator; }

  bool next();
  std::span<const std::string_view> cells() const {
    return records_.cells().first(header().size());
  }

  /// How often the header has come, as it does again in files that were joined.
  size_t headers_seen() const { return headers_seen_; }
  /// Whether a blank line or a comment is just above the row.
  bool is_set_apart() const { return job_.input.line_number() > previous_line_ + 1; }
  /// Says that the row is no data.
  void skip_comment();

 private:
  bool starts_like_header() const;
  bool repeats_header() const;
  bool is_other_header() const;
  Error other_header(size_t line) const;

  const ReadJob& job_;
  CsvLayout layout_;
  CsvRecords records_;
  size_t headers_seen_ = 1;
  size_t previous_line_ = 0;  ///< Of the latest row before this one that was no comment.
  bool is_comment_ = false;
};

}  // namespace telltale::formats
