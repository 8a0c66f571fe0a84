#include "formats/table/table_builder.h"

#include <fmt/format.h>
#include <malloc.h>

#include <cmath>

#include "base/text.h"
#include "formats/input/numbers.h"
#include "formats/table/misfits.h"
#include "formats/table/units.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

bool holds_counts(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) {
    return is_missing(value) || (value >= 0 && value == std::floor(value));
  });
}

/// "5%", "12.5 ms"
bool is_number_with_unit(std::string_view cell) {
  const size_t end = cell.ends_with('%') ? cell.size() - 1 : cell.rfind(' ');
  return end != kNotFound && local_number(trim(cell.substr(0, end)));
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
      times_(job),
      scales_(headings.size(), 1) {
  if (std::ranges::count(roles_, ColumnRole::kTime) == 0) adopt_time_with_unit(headings);
  columns_.reserve(headings.size());
  for (size_t i = 0; i < headings.size(); ++i) {
    const bool holds_numbers = roles_[i] == ColumnRole::kMeasured || roles_[i] == ColumnRole::kTime;
    std::string name = tag_name(headings[i].name, roles_[i]);
    if (holds_numbers) read_header_unit(i, name);
    columns_.emplace_back(std::move(name), !holds_numbers);
  }
  each_row_is_a_run_ =
      column_of(ColumnRole::kRun) == nullptr && column_of(ColumnRole::kTime) == nullptr;
}

/// Without runs, "Time (s)" may be how long each row's program took, unless it comes first.
void TableBuilder::adopt_time_with_unit(std::span<const ColumnHeading> headings) {
  const bool has_runs = std::ranges::count(roles_, ColumnRole::kRun) > 0;
  for (size_t i = 0; i < (has_runs ? headings.size() : 1); ++i) {
    const auto [name, unit] = split_unit(headings[i].name);
    const bool is_free = roles_[i] == ColumnRole::kId || roles_[i] == ColumnRole::kMeasured;
    if (!is_free || !equal_ignoring_case(name, "time") || !seconds_per(unit)) continue;
    roles_[i] = ColumnRole::kTime;
    time_may_be_a_duration_ = !has_runs;
    return;
  }
}

void TableBuilder::refuse_durations(std::span<const double> times, const TextColumn& parts) const {
  for (size_t row = 1; row < times.size(); ++row) {
    const bool starts_part = !parts.codes.empty() && parts.codes[row] != parts.codes[row - 1];
    if (times[row] >= times[row - 1] || starts_part) continue;
    throw job_.input.error(
        "the times in the first column fall, so they may say how long each row's program took",
        "if so, call the column duration; if they are a clock's, name it with --time",
        header_line_);
  }
}

/// An event's name loses the unit.
void TableBuilder::read_header_unit(size_t index, std::string& name) {
  if (roles_[index] == ColumnRole::kTime) {
    const std::string words = snake_case(name);
    times_.set_unit(std::string_view(words).substr(words.rfind('_') + 1));
    return;
  }
  const auto [bare, unit] = split_unit(name);
  if (const std::optional<double> scale = event_scale(bare, unit)) {
    scales_[index] = *scale;
    name.resize(bare.data() + bare.size() - name.data());
  }
}

bool TableBuilder::take_units(std::span<const std::string_view> cells) {
  const auto has_value = [](std::string_view cell) {
    return !cell.empty() && (is_digit(cell[0]) || (is_digit(cell.back()) && cell != "x1000"));
  };
  if (std::ranges::any_of(cells, has_value)) return false;
  bool has_units = cells[0].empty() || cells[0].starts_with('(') || cells[0].starts_with('[');
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto [bare, bracketed] = split_unit(cells[i]);
    const std::string_view unit = bare.empty() ? bracketed : bare;
    if (roles_[i] == ColumnRole::kTime) has_units |= times_.set_unit(unit);
    if (roles_[i] != ColumnRole::kMeasured || means_missing(unit)) continue;
    if (const std::optional<double> scale = event_scale(columns_[i].name(), unit)) {
      scales_[i] = *scale;
      has_units = true;
    } else if (is_known_event(columns_[i].name()) && std::ranges::any_of(unit, is_digit)) {
      throw job_.input.error(fmt::format("unknown unit {} in column {}", in_quotes(unit),
                                         in_quotes(columns_[i].name())),
                             "write k, M or G, or give the counts in full");
    }
  }
  return has_units;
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

/// As "1,000" does from "999", within one run.
bool TableBuilder::doubt_goes_on_from_hundreds(const Column& column) const {
  const std::optional<size_t> row = column.doubt_after_hundreds();
  const size_t run = std::ranges::find(roles_, ColumnRole::kRun) - roles_.begin();
  return row && (run == roles_.size() || columns_[run].repeats_text_at(*row));
}

char TableBuilder::assumed_decimal_mark(const Column& column, const Column::Cell& doubt) const {
  const bool has_point = contains(doubt.text, ".");
  const size_t index = &column - columns_.data();
  if (roles_[index] == ColumnRole::kTime)
    return has_point != doubt_goes_on_from_hundreds(column) ? '.' : ',';
  if (separator_ == ',') return '.';
  // Events come in whole numbers.
  if (scales_[index] == 1 && is_known_event(column.name()) && !is_clock_event(column.name()))
    return has_point ? ',' : '.';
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

void TableBuilder::note_text(const Column& column, ColumnRole role) {
  note_column(column.name(), role == ColumnRole::kId
                                 ? "ids, dates, sample rates and probes are no evidence"
                                 : "text is no evidence");
  const auto& [cell, line] = column.first_stray();
  if (!is_number_with_unit(cell)) return;
  job_.notes.warnings.add(fmt::format("column {} was taken for text, since {} is not a bare number",
                                      in_quotes(column.name()), in_quotes(cell)),
                          job_.input, line);
}

/// Joined files are one run only if each goes on in time from the one before.
TextColumn TableBuilder::runs_of_parts(std::span<const double> times) const {
  TextColumn runs;
  uint32_t run = 0;
  for (const size_t start : part_starts_) {
    const size_t first = runs.codes.size();
    if (start == 0 || times[start] > times[start - 1] || times[start - 1] < times[first]) continue;
    runs.codes.resize(start, run++);
  }
  if (run == 0) return {.values = {job_.input.name()}};
  runs.codes.resize(row_count_, run);
  for (uint32_t i = 0; i <= run; ++i)
    runs.values.push_back(fmt::format("{}#{}", job_.input.name(), i + 1));
  return runs;
}

void TableBuilder::add_channel(Column& column, double scale, const RunOrder& order,
                               Columns& columns) {
  Channel channel{.name = canonical_event(column.name()), .values = column.release_numbers()};
  order.arrange(channel.values);
  const bool is_event = is_known_event(column.name());
  if (scale != 1) {
    const bool is_clock = is_clock_event(channel.name);
    for (double& value : channel.values)
      value = is_clock ? value * scale : std::round(value * scale);
    if (std::ranges::any_of(channel.values, [](double value) { return std::isinf(value); })) {
      throw job_.input.error("a number in column " + in_quotes(column.name()) + " is too large",
                             "check the column's unit", header_line_);
    }
  }
  if (const std::optional<Column::Cell>& rounded = column.first_rounded(); rounded && is_event) {
    job_.notes.warnings.add("counts are rounded, as a spreadsheet saves them: " +
                                in_quotes(rounded->text) + " in column " + in_quotes(column.name()),
                            job_.input, rounded->line);
  }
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
  if (run_column == nullptr && time_column != nullptr) run_names = runs_of_parts(times);
  if (time_may_be_a_duration_) refuse_durations(times, run_names);
  const RunOrder order(row_count_, run_names.codes, times);
  order.arrange(times);
  const size_t repeats = order.repeated_times(times);
  if (repeats > 0) {
    job_.notes.warnings.add(
        {"rows with the same time as another of their run: the times may be "
         "rounded, or runs or CPUs mixed",
         repeats, input.name()});
  }

  const auto columns = std::make_shared<Columns>();
  columns->end_s = order.ends_s(std::move(times));
  columns->cut_short = input.cut_short();
  for (size_t i = 0; i < columns_.size(); ++i) {
    Column& column = columns_[i];
    if (&column == run_column || &column == time_column) continue;
    if (!column.is_text()) {
      add_channel(column, scales_[i], order, *columns);
      continue;
    }
    if (roles_[i] < ColumnRole::kLabel) note_text(column, roles_[i]);
    order.arrange(columns->text.emplace_back(column.release_text()).codes);
  }
  if (columns->channels.empty()) {
    job_.notes.warnings.add("no column holds measurements", input, header_line_);
  }

  if (repeats > 0) refuse_rows_of_events(*columns, input, header_line_);
  if (each_row_is_a_run_) refuse_unnamed_totals(*columns, input, row_lines_.back());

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
  runs.reserve(run_names.values.size());
  for (size_t run = 0; run < run_names.values.size(); ++run) {
    runs.emplace_back(std::move(run_names.values[run]), columns, starts[run],
                      starts[run + 1] - starts[run]);
  }
  return runs;
}

}  // namespace telltale::formats
