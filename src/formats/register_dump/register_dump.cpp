#include "formats/register_dump/register_dump.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/table/column.h"
#include "formats/table/csv_records.h"
#include "formats/trace/signal_choice.h"
#include "formats/trace/trace_limits.h"
#include "formats/trace/wide_number.h"
#include "recording/signal_names.h"
#include "recording/trace_builder.h"

namespace telltale::formats {
namespace {

constexpr size_t kMaxCells = 10'000'000;

using Cells = std::span<const std::string_view>;

struct Register {
  std::string name;
  std::vector<std::string> cells;  ///< One for each stop.
  size_t line = 0;
};

std::string_view register_name(std::string_view cell) { return trim(take_field(cell, '(')); }

bool is_value(std::string_view cell) { return cell.starts_with("Hex:") || cell.starts_with("0x"); }

bool holds_values(Cells cells) { return std::ranges::any_of(cells.subspan(1), is_value); }

/// The first rows with values must be those of different registers. A table of runs named r1, r2
/// and so on has other cells too.
bool is_dump_with(std::string_view head, char separator) {
  constexpr size_t kRecordsToJudge = 16;
  Input input = Input::of_text(head);
  CsvRecords records(input, separator);
  Interner names;
  try {
    for (size_t i = 0; i < kRecordsToJudge && records.next(); ++i) {
      const Cells cells = records.cells();
      if (equal_ignoring_case(cells[0], "run")) return false;
      if (!holds_values(cells)) continue;
      if (contains(cells[0], "(hex")) return true;
      if (!names_a_register(cells[0])) break;
      if (!names.intern(cells[0]).second) return false;
    }
  } catch (const Error&) {
    // The head may stop inside quotes.
  }
  return names.texts().size() > 1;
}

char separator_of(std::string_view head) {
  if (!contains(head, "Hex:") && !contains(head, "0x")) return 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    if (is_dump_with(head, separator)) return separator;
  }
  return 0;
}

/// People name a stop "main(1901)", "main() (84)" or "table_init() 18".
Site site_named(std::string_view heading) {
  Site site;
  if (!contains(heading, "(")) return site;
  const std::string_view before = trim(heading.substr(0, heading.find('(')));
  site.symbol = before.substr(before.rfind(' ') + 1);
  if (heading.ends_with(')')) heading.remove_suffix(1);
  site.line = whole_number(heading.substr(heading.find_last_of(" (") + 1)).value_or(0);
  return site;
}

/// The debugger's "At: main() + 0x68" is surer than a heading.
void add_debuggers_place(std::string_view cell, Site& site) {
  const size_t at = cell.find("At:");
  if (at == kNotFound) return;
  cell.remove_prefix(at + 3);
  const size_t plus = cell.rfind("+ 0x");
  site.symbol = register_name(cell.substr(0, plus));
  WideNumber offset;
  if (plus != kNotFound && offset.read(cell.substr(plus + 4), 16) && !offset.is_missing()) {
    site.symbol_offset = offset.value(64)[0];
  }
}

std::string_view digits_of(std::string_view cell) {
  if (take(cell, "Hex:")) cell = trim(take_field(cell, ','));
  take_radix(cell);
  return cell;
}

class DumpReader {
 public:
  explicit DumpReader(const ReadJob& job) : job_(job) {}

  Recording read() {
    Input& input = job_.input;
    const char separator = separator_of(input.peek());
    CsvRecords records(input, separator != 0 ? separator : ',');
    while (records.next()) add_row(records.cells().first(records.width()));
    builder_.trace().declared_signals = registers_.size();
    keep_chosen(job_, registers_);
    for (const Register& each : registers_) {
      size_t digits = 8;
      for (const std::string& cell : each.cells) {
        if (is_value(cell)) digits = std::max(digits, digits_of(cell).size());
      }
      builder_.add_signal(each.name, checked_width(input, each.name, std::bit_ceil(4 * digits)));
    }
    for (size_t stop = 0; stop < stops_; ++stop) add_stop(stop);
    builder_.columns().cut_short = input.cut_short();
    return std::move(builder_).finish(input.name());
  }

 private:
  void add_row(Cells cells) {
    if (holds_values(cells)) {
      if (cells[0].empty()) throw job_.input.error("the row names no register");
      registers_.push_back({std::string(register_name(cells[0])),
                            {cells.begin() + 1, cells.end()},
                            job_.input.line_number()});
      stops_ = std::max(stops_, cells.size() - 1);
      check_signal_count(job_.input, registers_.size());
      if (stops_ * registers_.size() > kMaxCells) {
        throw job_.input.error(fmt::format("the dump has more than {} cells", kMaxCells),
                               "save it with a row for each cycle");
      }
    } else if (registers_.empty()) {
      headings_.assign(cells.begin() + 1, cells.end());
    } else if (!contains(cells[0], "(bin") && !contains(cells[0], "(size")) {
      job_.notes.skipped.add("rows without hexadecimal values", job_.input);
    }
  }

  void add_stop(size_t stop) {
    const auto has_value = [&](const Register& each) {
      return stop < each.cells.size() && is_value(each.cells[stop]);
    };
    if (std::ranges::none_of(registers_, has_value)) {
      return job_.notes.skipped.add("columns without hexadecimal values", job_.input,
                                    registers_[0].line);
    }
    Site site = stop < headings_.size() ? site_named(headings_[stop]) : Site();
    int best_rank = 0;
    for (size_t i = 0; i < registers_.size(); ++i) {
      const auto& [name, cells, line] = registers_[i];
      const std::string_view cell = stop < cells.size() ? std::string_view(cells[stop]) : "";
      if (!number_.read_cell(digits_of(cell), 16)) {
        throw job_.input.error(fmt::format("{} in column {} is not a value of {}", in_quotes(cell),
                                           stop + 2, in_quotes(name)),
                               R"(write "Hex: 0001889c" or 0x1889c, or leave it blank)", line);
      }
      const Words value = number_.value(builder_.trace().signals[i].values.width());
      builder_.set(i, value);
      const int rank = value.empty() ? 0 : program_counter_rank(name);
      if (rank <= best_rank) continue;
      best_rank = rank;
      site.address = value[0];
      add_debuggers_place(cell, site);
    }
    builder_.set_site(site);
    builder_.end_cycle(static_cast<double>(builder_.cycles()));
    check_trace_bytes(job_.input, builder_.bytes());
  }

  const ReadJob& job_;
  std::vector<std::string> headings_;
  std::vector<Register> registers_;
  size_t stops_ = 0;
  WideNumber number_;
  TraceBuilder builder_;
};

}  // namespace

bool is_register_dump(std::string_view head) { return separator_of(head) != 0; }

std::vector<Recording> read_register_dump(const ReadJob& job) { return {DumpReader(job).read()}; }

}  // namespace telltale::formats
