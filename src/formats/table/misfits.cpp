#include "formats/table/misfits.h"

#include <algorithm>
#include <cmath>

#include "formats/input/scan.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

bool ends_in_its_sum(const Channel& channel) {
  const std::span<const double> values = channel.values;
  double sum = 0;
  for (const double value : values.first(values.size() - 1)) sum += is_missing(value) ? 0 : value;
  return std::abs(values.back() - sum) <= 1e-9 * std::abs(sum);
}

}  // namespace

void refuse_rows_of_events(const Columns& table, const Input& input, size_t header_line) {
  for (const TextColumn& column : table.text) {
    if (column.values.size() < 2 || !std::ranges::all_of(column.values, is_known_event)) continue;
    throw input.error("the table has a row for each event in column " + in_quotes(column.name),
                      "give each event a column of its own, as a pivot table does", header_line);
  }
}

void refuse_unnamed_totals(const Columns& table, const Input& input, size_t last_line) {
  constexpr size_t kFewestRows = 3;
  const auto ends_blank = [](const TextColumn& column) {
    const size_t last = column.codes.size() - 1;
    return column.at(last).empty() && !column.at(last - 1).empty();
  };
  const auto ends_above_zero = [](const Channel& channel) { return channel.values.back() > 0; };
  if (table.channels.empty() || table.channels[0].values.size() < kFewestRows ||
      table.text.empty() || !std::ranges::all_of(table.text, ends_blank) ||
      !std::ranges::all_of(table.channels, ends_in_its_sum) ||
      std::ranges::none_of(table.channels, ends_above_zero))
    return;
  throw input.error("the last row is the sum of the others",
                    "remove it, or write Total in its label", last_line);
}

}  // namespace telltale::formats
