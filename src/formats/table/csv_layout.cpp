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
      return &record;
    } else if (numbers == 0 && wide == nullptr) {
      wide = &record;
    } else if (numbers > 0 && (wide != nullptr || narrow != nullptr)) {
      break;
    }
  }
  return wide != nullptr ? wide : narrow;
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
    const size_t width = first.cells.size();
    const size_t fitting = std::ranges::count_if(rows, [&](const Record& row) {
      return row.cells.size() <= first.field_count && row.field_count >= width;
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
    best = {separator, first.line, {}};
    if (header != nullptr) best->header = header->cells;
  }
  // NumPy writes the header as a comment.
  if (best && !best->header.empty() && best->header[0].starts_with("# ")) {
    best->header[0].erase(0, 2);
  }
  return best;
}

}  // namespace telltale::formats
