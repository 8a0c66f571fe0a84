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

 private:
  const ReadJob& job_;
  CsvLayout layout_;
  CsvRecords records_;
};

}  // namespace telltale::formats
