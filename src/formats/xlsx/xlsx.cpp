#include "formats/xlsx/xlsx.h"

#include <fmt/core.h>

#include "base/names.h"
#include "formats/input/scan.h"
#include "formats/table/column_names.h"
#include "formats/table/csv_layout.h"
#include "formats/xlsx/workbook.h"

namespace telltale::formats {
namespace {

struct DataSheet {
  const Sheet* sheet;
  const Format* format;
  std::vector<std::string> header;  ///< Sorted. Empty where sheets of one kind differ in it.

  /// Notes and summaries beside the data tend to be smaller, and to lack the reserved names.
  auto standing() const {
    const bool is_familiar =
        format->name != "table" || std::ranges::any_of(header, is_familiar_name);
    return std::pair(is_familiar, sheet->text.size());
  }
};

std::optional<DataSheet> as_data(const Sheet& sheet, const ReadOptions& options) {
  if (trim(sheet.text).empty()) return std::nullopt;
  Input input = Input::of_text(sheet.text);
  DataSheet data{&sheet, choose_format(input, options)};
  if (data.format == nullptr) return std::nullopt;
  const std::optional<CsvLayout> layout = find_csv_layout(input.peek());
  if (layout && is_one_of(data.format->name, {"table", "manifest"})) data.header = layout->header;
  std::ranges::sort(data.header);
  return data;
}

}  // namespace

std::vector<Recording> read_xlsx(const ReadJob& job) {
  const std::string& file = job.input.name();
  const std::vector<Sheet> sheets = read_sheets(job.input, job.options.sheet);
  const std::string listing = "the sheets are " + some_of(names_in(sheets), 20);
  ReadOptions options = job.options;
  if (options.format == "xlsx") options.format.clear();
  options.sheet.clear();  // It does not name a sheet of the files that a manifest lists.

  std::vector<DataSheet> tables;
  for (const Sheet& sheet : sheets) {
    if (auto data = as_data(sheet, options)) tables.push_back(std::move(*data));
  }
  if (tables.empty()) {
    const std::string& asked = job.options.sheet;
    throw Error(fmt::format("{}: no {} holds a table of numbers", file,
                            asked.empty() ? "visible sheet" : "sheet named " + in_quotes(asked)),
                listing);
  }
  const DataSheet main = std::ranges::max(tables, {}, &DataSheet::standing);
  std::erase_if(tables, [&](const DataSheet& table) {
    return table.format != main.format || table.header != main.header;
  });
  for (const Sheet& sheet : sheets) {
    if (!job.options.sheet.empty() || (sheet.text.empty() && !sheet.is_hidden) ||
        std::ranges::count(tables, &sheet, &DataSheet::sheet) > 0) {
      continue;
    }
    job.notes.skipped.add(
        {fmt::format(
             "sheet {}: {}; read it with --sheet", in_quotes(sheet.name),
             sheet.is_hidden ? "it is hidden" : "it is unlike " + in_quotes(main.sheet->name)),
         1, file});
  }

  std::vector<Recording> runs;
  for (const DataSheet& table : tables) {
    Input input = Input::of_text(table.sheet->text,
                                 tables.size() > 1 ? file + '#' + table.sheet->name : file);
    choose_format(input, options);  // Readers expect the first bytes to be at hand.
    std::ranges::move(table.format->read({input, options, job.notes, job.is_member}),
                      std::back_inserter(runs));
  }
  return runs;
}

}  // namespace telltale::formats
