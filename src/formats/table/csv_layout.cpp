#include "formats/table/csv_layout.h"

#include <algorithm>
#include <tuple>

#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/table/column_names.h"
#include "formats/table/csv_records.h"

namespace telltale::formats {
namespace {

constexpr size_t kSampleRecords = 64;

struct Record {
  std::vector<std::string> cells;  ///< Without the blank ones at the end.
  size_t field_count = 0;          ///< With them.
  size_t line = 0;
  size_t numbers = 0;
};

std::vector<Record> sample_records(std::string_view head, char separator, NumberTest is_number) {
  std::vector<Record> sample;
  Input input = Input::of_text(head);
  CsvRecords records(input, separator);
  try {
    while (sample.size() < kSampleRecords && records.next()) {
      const auto cells = records.cells().first(records.width());
      if (cells[0].starts_with('#') && cells.size() == 1) continue;
      sample.push_back({{cells.begin(), cells.end()},
                        records.cells().size(),
                        input.line_number(),
                        static_cast<size_t>(std::ranges::count_if(cells, is_number))});
    }
  } catch (const Error&) {
    // The head may stop inside quotes. If the file does too, reading it will say so.
  }
  return sample;
}

/// The median, which titles and a cut row do not move.
size_t typical_width(const std::vector<Record>& sample) {
  std::vector<size_t> widths;
  widths.reserve(sample.size());
  for (const Record& record : sample) widths.push_back(record.cells.size());
  std::ranges::sort(widths);
  return widths[widths.size() / 2];
}

/// In a table of two columns, a setting such as "Program,gzip" looks like the header.
const Record* header_below_settings(const Record& first, const std::vector<Record>& sample) {
  const auto familiar_names = [](const Record& record) {
    return std::ranges::count_if(record.cells, is_familiar_name);
  };
  if (first.cells.size() != 2 || familiar_names(first) != 1) return &first;
  for (const Record* record = &first + 1; record != sample.data() + sample.size(); ++record) {
    if (record->line == record[-1].line + 1) continue;
    const bool is_header = record->cells.size() == 2 && record->cells[0] != first.cells[0] &&
                           familiar_names(*record) == 2;
    return is_header ? record : &first;
  }
  return &first;
}

/// Among the records above the numbers, the first with a familiar name, else the first wide one.
const Record* find_header(const std::vector<Record>& sample) {
  const size_t width = typical_width(sample);
  const Record* wide = nullptr;
  const Record* narrow = nullptr;  // Its rows are too long, which reading them will report.
  for (const Record& record : sample) {
    const size_t numbers = record.numbers;
    const bool familiar = std::ranges::any_of(record.cells, is_familiar_name);
    if (record.cells.size() < width) {
      if (familiar && numbers == 0 && record.cells.size() > 1) narrow = &record;
    } else if (familiar && (numbers == 0 || wide == nullptr)) {
      return header_below_settings(record, sample);
    } else if (numbers == 0 && wide == nullptr) {
      wide = &record;
    } else if (numbers > 0 && (wide != nullptr || narrow != nullptr)) {
      break;
    }
  }
  return wide != nullptr ? wide : narrow;
}

/// R's write.table numbers the rows, and gives that column no place in the header.
bool lacks_row_numbers(const Record& header, std::span<const Record> rows) {
  size_t number = 0;
  rows = rows.first(std::min<size_t>(rows.size(), 8));
  const auto is_numbered = [&](const Record& row) {
    return row.field_count == header.field_count + 1 && whole_number(row.cells[0]) == ++number;
  };
  // Rows that only end in a separator are one field longer too.
  const auto is_full = [](const Record& row) { return row.cells.size() == row.field_count; };
  return std::ranges::all_of(rows, is_numbered) && std::ranges::any_of(rows, is_full);
}

/// Any text splits at blanks, so only a familiar header above even rows of numbers will do.
std::optional<CsvLayout> layout_between_blanks(std::string_view head, NumberTest is_number) {
  const std::vector<Record> sample = sample_records(head, ' ', is_number);
  const Record* header = sample.empty() ? nullptr : find_header(sample);
  if (header == nullptr || header->numbers > 0 || header->cells.size() < 2 ||
      std::ranges::none_of(header->cells, is_familiar_name)) {
    return std::nullopt;
  }
  const std::span<const Record> rows(header + 1, sample.data() + sample.size());
  CsvLayout layout{' ', header->line, header->cells};
  layout.has_row_numbers = lacks_row_numbers(*header, rows);
  if (layout.has_row_numbers) layout.header.emplace(layout.header.begin());
  const size_t fitting = std::ranges::count_if(rows, [&](const Record& row) {
    return row.cells.size() == layout.header.size() && row.numbers > 0;
  });
  return 4 * fitting > 3 * rows.size() ? std::optional(std::move(layout)) : std::nullopt;
}

}  // namespace

bool is_decimal_number(std::string_view cell) { return local_number(cell).has_value(); }

std::optional<CsvLayout> find_csv_layout(std::string_view head, NumberTest is_number) {
  if (head.find('\0') != kNotFound) return std::nullopt;
  std::optional<CsvLayout> best;
  std::tuple<bool, bool, size_t, size_t> best_score;
  for (const char separator : {',', '\t', ';', '|'}) {
    const std::vector<Record> sample = sample_records(head, separator, is_number);
    if (sample.empty()) continue;
    const Record* header = find_header(sample);
    const Record& first = header != nullptr ? *header : sample.front();
    const std::span<const Record> rows(&first + 1, sample.data() + sample.size());
    // Between commas, the extra cell may come of a decimal comma.
    const size_t unnamed = separator != ',' && lacks_row_numbers(first, rows) ? 1 : 0;
    const size_t width = first.cells.size() + unnamed;
    const size_t fitting = std::ranges::count_if(rows, [&](const Record& row) {
      return row.cells.size() <= first.field_count + unnamed && row.field_count >= width;
    });
    const bool familiar = header != nullptr && std::ranges::any_of(first.cells, is_familiar_name);
    const bool has_numbers = std::ranges::any_of(rows, &Record::numbers);
    const bool is_regular = 2 * fitting > rows.size() && has_numbers &&
                            (width > 1 || std::ranges::all_of(rows, &Record::numbers));
    // Lines of a log may split evenly too, but not mostly into numbers.
    const bool is_plausible = header != nullptr || 2 * first.numbers > width;
    if (!familiar && !(is_regular && is_plausible)) continue;

    const std::tuple score(header != nullptr, width > 1, fitting, width);
    if (best && score <= best_score) continue;
    best_score = score;
    best = {separator, first.line, {}, unnamed > 0};
    if (header == nullptr) continue;
    best->header = header->cells;
    best->header.insert(best->header.begin(), unnamed, "");
  }
  if (!best || (best->header.size() < 2 && std::ranges::none_of(best->header, is_familiar_name))) {
    if (std::optional<CsvLayout> layout = layout_between_blanks(head, is_number)) best = layout;
  }
  // NumPy writes the header as a comment.
  if (best && !best->header.empty() && best->header[0].starts_with("# ")) {
    best->header[0].erase(0, 2);
  }
  return best;
}

}  // namespace telltale::formats
