#include "formats/table/table_builder.h"

#include <fmt/format.h>
#include <malloc.h>

#include <cmath>

#include "base/text.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

bool holds_counts(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) {
    return is_missing(value) || (value >= 0 && value == std::floor(value));
  });
}

/// Growing columns leave their old buffers behind, and glibc keeps those for requests of their
/// size, which never come.
void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

TableBuilder::TableBuilder(const ReadJob& job, std::span<const ColumnHeading> headings,
                           char separator)
    : job_(job),
      separator_(separator),
      header_line_(job.input.line_number()),
      roles_(assign_roles(job, headings)),
      times_(job) {
  columns_.reserve(headings.size());
  for (size_t i = 0; i < headings.size(); ++i) {
    const bool holds_numbers = roles_[i] == ColumnRole::kMeasured || roles_[i] == ColumnRole::kTime;
    columns_.emplace_back(tag_name(headings[i].name, roles_[i]), !holds_numbers);
  }
  each_row_is_a_run_ =
      column_of(ColumnRole::kRun) == nullptr && column_of(ColumnRole::kTime) == nullptr;
}

Column* TableBuilder::column_of(ColumnRole role) {
  const auto found = std::ranges::find(roles_, role);
  return found == roles_.end() ? nullptr : &columns_[found - roles_.begin()];
}

void TableBuilder::add_row(std::span<const std::string_view> cells) {
  const size_t line = job_.input.line_number();
  for (size_t i = 0; i < cells.size(); ++i) {
    if (roles_[i] == ColumnRole::kTime) {
      times_.add(cells[i], columns_[i]);
    } else if (roles_[i] == ColumnRole::kRun && cells[i].empty()) {
      throw job_.input.error("column " + in_quotes(columns_[i].name()) + " is blank",
                             "name the run in every row");
    } else {
      columns_[i].add(roles_[i] == ColumnRole::kLabel ? plain_label(cells[i]) : cells[i], line);
    }
  }
  if (each_row_is_a_run_) row_lines_.push_back(line);
  ++row_count_;
}

/// A column's own cells decide what "1,234" means, else those of the whole table.
void TableBuilder::settle_decimal_marks() {
  DecimalMarks table;
  for (const Column& column : columns_) {
    table.point |= column.decimal_marks().point;
    table.comma |= column.decimal_marks().comma;
  }
  for (Column& column : columns_) {
    const std::optional<Column::Cell>& doubt = column.first_doubt();
    if (!doubt) continue;
    char mark = column.decimal_marks().only();
    if (mark == 0) mark = table.only();
    column.settle_doubts(mark != 0 ? mark : assumed_decimal_mark(column, *doubt));
  }
}

char TableBuilder::assumed_decimal_mark(const Column& column, const Column::Cell& doubt) const {
  const bool has_point = contains(doubt.text, ".");
  if (roles_[&column - columns_.data()] == ColumnRole::kTime) return has_point ? '.' : ',';
  if (separator_ == ',') return '.';
  // Events come in whole numbers.
  if (is_known_event(column.name()) && !is_clock_event(column.name())) return has_point ? ',' : '.';
  if (has_point && separator_ != ';') return '.';
  throw job_.input.error(
      fmt::format("{} in column {} is ambiguous: its mark may set off decimals or thousands",
                  in_quotes(doubt.text), in_quotes(column.name())),
      "save the table without thousands separators, and with commas between the cells", doubt.line);
}

void TableBuilder::note_column(std::string_view name, std::string_view why) {
  job_.notes.skipped.add(fmt::format("column {}: {}", in_quotes(name), why), job_.input,
                         header_line_);
}

void TableBuilder::add_channel(Column& column, const RunOrder& order, Columns& columns) {
  Channel channel{.name = canonical_event(column.name()), .values = column.release_numbers()};
  order.arrange(channel.values);
  const bool is_event = is_known_event(column.name());
  if (!is_event && order.counts_rows(channel.values)) {
    note_column(column.name(), "it numbers the rows, which is no evidence");
    for (const double value : channel.values) column.add_number(value);
    columns.text.push_back(column.release_text());
  } else if (!channel_names_.intern(lower_case(channel.name)).second) {
    note_column(column.name(), "an earlier column holds the same event");
  } else {
    if (!is_event && !holds_counts(channel.values)) channel.kind = ChannelKind::kLevel;
    if (is_clock_event(channel.name)) channel.unit = "ms";
    if (std::ranges::all_of(channel.values, is_missing)) channel.why_missing = "no values";
    columns.channels.push_back(std::move(channel));
  }
}

std::vector<Recording> TableBuilder::finish() {
  const Input& input = job_.input;
  if (row_count_ == 0) throw input.error("the table has no rows", "the file may be cut short");
  for (const Column& column : columns_) column.refuse_strays(input);
  settle_decimal_marks();

  Column* const run_column = column_of(ColumnRole::kRun);
  Column* const time_column = column_of(ColumnRole::kTime);
  TextColumn run_names = run_column != nullptr ? run_column->release_text() : TextColumn();
  std::vector<double> times;
  if (time_column != nullptr) times = times_.release(*time_column, run_names.codes);
  const RunOrder order(row_count_, run_names.codes, times);
  order.arrange(times);

  const auto columns = std::make_shared<Columns>();
  columns->end_s = order.ends_s(std::move(times));
  columns->cut_short = input.cut_short();
  for (size_t i = 0; i < columns_.size(); ++i) {
    Column& column = columns_[i];
    if (&column == run_column || &column == time_column) continue;
    if (!column.is_text()) {
      add_channel(column, order, *columns);
      continue;
    }
    if (roles_[i] < ColumnRole::kLabel) {
      note_column(column.name(), roles_[i] == ColumnRole::kId
                                     ? "ids, dates, sample rates and probes are no evidence"
                                     : "text is no evidence");
    }
    order.arrange(columns->text.emplace_back(column.release_text()).codes);
  }
  if (columns->channels.empty()) {
    job_.notes.warnings.add("no column holds measurements", input, header_line_);
  }

  constexpr size_t kManyRows = 100'000;
  if (row_count_ >= kManyRows) return_freed_memory();
  std::vector<Recording> runs;
  const std::vector<size_t>& starts = order.starts();
  if (each_row_is_a_run_) {
    runs.reserve(row_count_);
    for (const size_t line : row_lines_)
      runs.emplace_back(input.place(line), columns, runs.size(), 1);
    return runs;
  }
  if (run_column == nullptr) run_names.values = {input.name()};
  runs.reserve(run_names.values.size());
  for (size_t run = 0; run < run_names.values.size(); ++run) {
    runs.emplace_back(std::move(run_names.values[run]), columns, starts[run],
                      starts[run + 1] - starts[run]);
  }
  return runs;
}

}  // namespace telltale::formats
