#include "formats/trace_table/trace_columns.h"

#include "base/text.h"
#include "formats/input/scan.h"
#include "formats/trace/signal_choice.h"
#include "formats/trace/time_unit.h"
#include "recording/event_names.h"
#include "recording/signal_names.h"

namespace telltale::formats {
namespace {

/// How a column's first cells are written.
struct Spelling {
  bool is_whole = true;
  bool is_decimal = false;  ///< Numbers as any locale writes them.
  bool states_radix = false;
  bool has_letters = false;
  bool is_padded = false;
  bool has_sign = false;
  size_t fewest_digits = SIZE_MAX;
  size_t most_digits = 0;

  bool is_even() const { return fewest_digits == most_digits; }
  bool is_bare_hex() const {
    return is_whole && !states_radix &&
           (has_letters || (is_padded && is_even() && most_digits >= 4));
  }
  bool is_hex() const { return is_bare_hex() || (is_whole && states_radix); }
};

Spelling spelling_of(const std::vector<std::string>& cells) {
  Spelling spelling;
  WideNumber number;
  size_t strays = 0;
  for (std::string_view cell : cells) {
    if (!number.read_cell(cell, 16)) {
      ++strays;
    } else if (!number.is_missing()) {
      spelling.has_sign |= take(cell, '-');
      spelling.states_radix |= take_radix(cell) != 0;
      spelling.has_letters |= std::ranges::any_of(cell, is_letter);
      spelling.is_padded |= cell.size() > 1 && cell[0] == '0';
      const size_t digits = cell.size() - std::ranges::count(cell, '_');
      spelling.fewest_digits = std::min(spelling.fewest_digits, digits);
      spelling.most_digits = std::max(spelling.most_digits, digits);
    }
  }
  // A stray among numbers is an error, which reading its row will report.
  spelling.is_whole = 2 * strays <= cells.size();
  spelling.is_decimal = strays > 0 && std::ranges::all_of(cells, is_decimal_number);
  return spelling;
}

/// Where arithmetic wraps. A column's digits give it only if they are padded.
uint32_t width_of(const Spelling& spelling, unsigned radix) {
  if (spelling.has_sign || (radix == 10 && !spelling.states_radix)) return 64;
  const bool is_stated = spelling.is_padded && spelling.is_even() && spelling.most_digits % 2 == 0;
  const size_t bits = 4 * spelling.most_digits;
  return is_stated ? bits : std::bit_ceil(std::max<size_t>(bits, 32));
}

/// The unit of "time_ns" or "Time (us)".
double tick_of(std::string_view name) {
  if (!take(name, "timestamp") && !take(name, "time")) return kMissing;
  take_while(name, [](char c) { return !is_letter(c); });
  return seconds_in(take_while(name, is_letter));
}

bool names_the_cycle(std::string_view name) {
  return is_one_of(name, {"cycle", "clock cycle", "clock_cycle", "tick", "step", "timestamp"});
}

/// Gives a column that says where or when its place. False if it is none of those.
bool take_as_place(size_t i, const std::string& name, ColumnRole role, const Spelling& spelling,
                   TraceColumns& columns) {
  const double tick_s = role == ColumnRole::kTime && is_missing(tick_of(name)) ? 1 : tick_of(name);
  if (!is_missing(tick_s) && is_missing(columns.tick_s)) {
    columns.stamp = i;
    columns.tick_s = tick_s;
  } else if (names_the_cycle(name) || !is_missing(tick_s)) {
    const bool counts = spelling.is_decimal || (spelling.is_whole && !spelling.is_bare_hex());
    if (!columns.stamp && counts) columns.stamp = i;
  } else if (is_one_of(name, {"symbol", "function"})) {
    columns.symbol = i;
  } else if (name == "module") {
    columns.module = i;
  } else if (name == "file") {
    columns.file = i;
  } else if (name == "line") {
    columns.line = i;
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool hints_at_a_trace(std::string_view head) {
  constexpr size_t kBytesToJudge = 4096;
  const auto is_in_word = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '\'';
  };
  if (contains(head, "0x")) return true;
  for (head = head.substr(0, kBytesToJudge); !head.empty(); take_bytes(head, 1)) {
    std::string_view word = take_while(head, is_in_word);
    if (word.empty() || all_digits(word)) continue;
    if (take_radix(word) != 0 || names_a_register(word) || names_the_cycle(lower_case(word)))
      return true;
  }
  return false;
}

TraceColumns find_trace_columns(std::string_view head, const CsvLayout& layout,
                                std::span<const ColumnRole> roles) {
  TraceColumns columns;
  std::vector<Spelling> spellings;
  for (const auto& cells : sample_columns(head, layout)) spellings.push_back(spelling_of(cells));
  bool has_cycles = false;
  size_t events = 0;
  size_t fractions = 0;
  for (size_t i = 0; i < roles.size(); ++i) {
    const std::string name = lower_case(layout.header[i]);
    has_cycles |= names_the_cycle(name) && name != "timestamp";
    if (roles[i] == ColumnRole::kRun) {
      columns.run = i;
    } else if (take_as_place(i, name, roles[i], spellings[i], columns)) {
      continue;
    } else if (roles[i] == ColumnRole::kId) {
      columns.ids.push_back(i);
    } else if (roles[i] != ColumnRole::kMeasured || !spellings[i].is_whole) {
      columns.text.push_back(i);
      if (roles[i] != ColumnRole::kMeasured) continue;
      ++fractions;
      if (spellings[i].is_decimal) columns.unread_numbers.push_back(i);
    } else {
      std::string_view signal = layout.header[i];
      const size_t width = take_bit_range(signal);
      columns.signals.push_back({i, std::string(signal), static_cast<uint32_t>(width)});
      events += is_known_event(name) && name != "cycles" ? 1 : 0;
    }
  }

  const auto count = [&](const auto& holds) {
    return static_cast<size_t>(std::ranges::count_if(
        columns.signals,
        [&](const SignalColumn& signal) { return holds(spellings[signal.column], signal.name); }));
  };
  const size_t hex = count([](const Spelling& s, auto&) { return s.is_hex(); });
  const size_t bare = count([](const Spelling& s, auto&) { return s.is_bare_hex(); });
  const size_t stated = hex - bare;
  const size_t registers =
      count([](const Spelling& s, auto& name) { return s.is_hex() && names_a_register(name); });
  const bool pads =
      count([](const Spelling& s, auto&) { return s.is_bare_hex() && !s.is_even(); }) == 0;
  const size_t all = columns.signals.size() + fractions;
  columns.is_evident =
      hex > 0 && events == 0 &&
      (registers > 0 || (has_cycles && 2 * hex >= all) || stated == columns.signals.size());

  for (SignalColumn& signal : columns.signals) {
    const Spelling& spelling = spellings[signal.column];
    // Digits alone are hexadecimal where their neighbours are, unless only those are padded.
    const bool is_hex =
        spelling.is_bare_hex() || (bare > 0 && !spelling.has_sign &&
                                   (!pads || spelling.is_even() || names_a_register(signal.name)));
    signal.radix = is_hex ? 16 : 10;
    signal.may_widen = signal.width == 0;
    if (signal.may_widen) signal.width = width_of(spelling, signal.radix);
  }
  return columns;
}

}  // namespace telltale::formats
