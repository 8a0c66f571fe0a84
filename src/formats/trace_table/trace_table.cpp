#include "formats/trace_table/trace_table.h"

#include <fmt/core.h>

#include <deque>

#include "formats/input/numbers.h"
#include "formats/table/column.h"
#include "formats/table/csv_rows.h"
#include "formats/trace/signal_choice.h"
#include "formats/trace/trace_limits.h"
#include "formats/trace_table/trace_columns.h"
#include "recording/signal_names.h"

namespace telltale::formats {
namespace {

using Cells = std::span<const std::string_view>;

class TraceTableReader {
 public:
  explicit TraceTableReader(const ReadJob& job)
      : job_(job),
        head_(job.input.peek()),
        rows_(job, is_trace_number),
        roles_(assign_roles(job, headings_of(rows_.header()))),
        columns_(find_trace_columns(head_, rows_.layout(), roles_)),
        declared_(columns_.signals.size()) {
    int best_rank = 0;
    for (const SignalColumn& signal : columns_.signals) {
      if (program_counter_rank(signal.name) <= best_rank) continue;
      best_rank = program_counter_rank(signal.name);
      address_ = signal;
    }
    keep_chosen(job, columns_.signals);
    for (const size_t i : columns_.unread_numbers) {
      job.notes.warnings.add(fmt::format("column {} was left out: a signal's values are whole, "
                                         "without grouped digits or an exponent",
                                         in_quotes(rows_.header()[i])),
                             job.input);
    }
    for (const size_t i : columns_.ids) note_column(i, "ids and dates are no evidence");
    for (const size_t i : columns_.text) {
      if (roles_[i] < ColumnRole::kLabel) note_column(i, "only whole numbers are signals");
    }
  }

  std::vector<Recording> read() {
    const Input& input = job_.input;
    while (rows_.next()) add_row(rows_.cells());
    if (runs_.empty()) throw input.error("the table has no rows", "the file may be cut short");
    std::vector<Recording> recordings;
    for (Run& run : runs_) {
      for (Column& column : run.text) run.builder.columns().text.push_back(column.release_text());
      run.builder.columns().cut_short = input.cut_short();
      recordings.push_back(std::move(run.builder).finish(run_names_.texts()[recordings.size()]));
    }
    return recordings;
  }

 private:
  struct Run {
    TraceBuilder builder;
    std::vector<Column> text;
    double stamp = -HUGE_VAL;
  };

  void note_column(size_t column, std::string_view why) {
    job_.notes.skipped.add(fmt::format("column {}: {}", in_quotes(rows_.header()[column]), why),
                           job_.input);
  }

  Run& run_of(Cells cells) {
    const std::string_view name = columns_.run ? cells[*columns_.run] : job_.input.name();
    if (name.empty()) throw job_.input.error("the run is blank", "name the run in every row");
    const auto [index, is_new] = run_names_.intern(name);
    if (!is_new) return runs_[index];
    Run& run = runs_.emplace_back();
    for (const SignalColumn& signal : columns_.signals) {
      run.builder.add_signal(signal.name, checked_width(job_.input, signal.name, signal.width));
    }
    for (const size_t i : columns_.text)
      run.text.emplace_back(tag_name(rows_.header()[i], roles_[i]), true);
    run.builder.trace().tick_s = columns_.tick_s;
    run.builder.trace().declared_signals = declared_;
    constexpr size_t kBytesOfAColumn = 512;
    bytes_ += kBytesOfAColumn * (cells.size() + 1) + run.builder.bytes();
    return run;
  }

  double stamp_of(Cells cells, const Run& run) {
    if (!columns_.stamp) return static_cast<double>(run.builder.cycles());
    const std::string_view cell = cells[*columns_.stamp];
    const std::string& name = rows_.header()[*columns_.stamp];
    double stamp = kMissing;
    if (const std::optional<LocalNumber> number = local_number(cell)) {
      const bool is_grouped = number->doubtful_mark != 0 && is_missing(columns_.tick_s);
      stamp = is_grouped ? as_thousands(number->value) : number->value;
    } else if (number_.read_cell(cell, 10) && !number_.is_missing()) {
      stamp = static_cast<double>(number_.value(64)[0]);
    }
    if (!std::isfinite(stamp)) {
      throw job_.input.error(
          fmt::format("{} in column {} is not a number", in_quotes(cell), in_quotes(name)));
    }
    if (stamp >= run.stamp) return stamp;
    throw job_.input.error(
        fmt::format("column {} goes back, from {} to {}", in_quotes(name), run.stamp, cell),
        "sort the rows by it, and tell traces apart with a column named run");
  }

  Site site_of(Cells cells) {
    const auto text = [&](std::optional<size_t> column) {
      return column ? std::string(cells[*column]) : std::string();
    };
    Site site{.module = text(columns_.module),
              .symbol = text(columns_.symbol),
              .file = text(columns_.file)};
    site.line = whole_number(text(columns_.line)).value_or(0);
    if (address_ && number_.read_cell(cells[address_->column], address_->radix) &&
        !number_.is_missing()) {
      site.address = number_.value(64)[0];
    }
    return site;
  }

  void add_row(Cells cells) {
    Run& run = run_of(cells);
    bytes_ -= run.builder.bytes();
    set_signals(job_, columns_.signals, cells, number_, run.builder);
    if (columns_.symbol || columns_.module || columns_.file) run.builder.set_site(site_of(cells));
    for (size_t i = 0; i < run.text.size(); ++i) {
      const size_t column = columns_.text[i];
      run.text[i].add(
          roles_[column] == ColumnRole::kLabel ? plain_label(cells[column]) : cells[column], 0);
    }
    run.stamp = stamp_of(cells, run);
    run.builder.end_cycle(run.stamp);
    bytes_ += run.builder.bytes();
    check_trace_bytes(job_.input, bytes_);
  }

  const ReadJob& job_;
  std::string head_;
  CsvRows rows_;
  std::vector<ColumnRole> roles_;
  TraceColumns columns_;
  size_t declared_;
  std::optional<SignalColumn> address_;
  Interner run_names_;
  std::deque<Run> runs_;
  WideNumber number_;
  size_t bytes_ = 0;
};

}  // namespace

bool is_trace_table(std::string_view head) {
  if (!hints_at_a_trace(head)) return false;
  const std::optional<CsvLayout> layout = find_csv_layout(head, is_trace_number);
  if (!layout || layout->header.empty()) return false;
  Input input = Input::of_text({});
  Notes notes;
  try {
    const auto roles = assign_roles({input, {}, notes}, headings_of(layout->header));
    return find_trace_columns(head, *layout, roles).is_evident;
  } catch (const Error&) {
    return false;  // The reader of tables says what is wrong with the header.
  }
}

std::vector<Recording> read_trace_table(const ReadJob& job) { return TraceTableReader(job).read(); }

}  // namespace telltale::formats
