#include "formats/ila/ila.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/input/decode.h"
#include "formats/input/numbers.h"
#include "formats/table/csv_rows.h"
#include "formats/trace/signal_choice.h"
#include "formats/trace/trace_limits.h"
#include "formats/trace/trace_rows.h"
#include "formats/zip/zip.h"

namespace telltale::formats {
namespace {

constexpr std::string_view kBufferHeading = "sample in buffer";
constexpr std::string_view kWindowHeading = "sample in window";
constexpr unsigned kText = 0;

using Cells = std::vector<std::string>;

unsigned radix_named(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower.starts_with("hex")) return 16;
  if (lower.starts_with("bin")) return 2;
  if (lower.starts_with("oct")) return 8;
  return is_one_of(lower, {"signed", "unsigned", "dec", "decimal"}) ? 10 : kText;
}

/// Without a radix row, each column is as the viewer showed it. Vivado pads binary and
/// hexadecimal, its default, to the width; and it does not pad decimal.
unsigned guess_radix(const ReadJob& job, const SignalColumn& column, const Cells& cells) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(cells, holds); };
  const size_t hex_digits = (column.width + 3) / 4;
  if (all([&](const std::string& cell) { return cell.size() == hex_digits && cell[0] != '-'; }))
    return 16;
  if (all([&](const std::string& cell) {
        return cell.size() == column.width && cell.find_first_not_of("01xXzZ") == kNotFound;
      })) {
    return 2;
  }
  if (!all([](std::string_view cell) {
        take(cell, '-');
        return all_digits(cell);
      }))
    return 16;
  job.notes.warnings.add(
      fmt::format("there is no radix row, and {} was taken for decimal", in_quotes(column.name)),
      job.input);
  return 10;
}

/// A viewer can show states by name, and fixed-point numbers as fractions.
bool holds_whole_numbers(const Cells& cells, unsigned radix) {
  WideNumber number;
  const size_t whole = std::ranges::count_if(
      cells, [&](const std::string& cell) { return number.read_cell(cell, radix); });
  return radix != kText && 2 * whole >= cells.size();
}

std::vector<SignalColumn> probes_of(const ReadJob& job, const Cells& header,
                                    std::vector<Cells> samples,
                                    std::span<const std::string_view> radixes) {
  std::vector<SignalColumn> probes;
  for (size_t i = 0; i < header.size(); ++i) {
    if (is_one_of(lower_case(header[i]), {"", kBufferHeading, kWindowHeading, "trigger", "gap"}))
      continue;
    std::string_view name = header[i];
    const size_t range = take_bit_range(name);
    // Slices of one bus are told apart only by their ranges.
    if (range > 0 && !header[i].ends_with(":0]")) name = header[i];
    SignalColumn probe{i, std::string(name),
                       checked_width(job.input, name, std::max<size_t>(range, 1))};
    probe.may_widen = range == 0;
    probe.may_hold_names = true;
    if (!radixes.empty() && !samples[i].empty()) samples[i].erase(samples[i].begin());
    probe.radix = radixes.empty() ? guess_radix(job, probe, samples[i]) : radix_named(radixes[i]);
    if (holds_whole_numbers(samples[i], probe.radix)) {
      probes.push_back(std::move(probe));
    } else {
      job.notes.warnings.add(
          fmt::format("{} holds text or fractions, and was left out: export it as HEX",
                      in_quotes(name)),
          job.input);
    }
  }
  return probes;
}

Recording read_capture(const ReadJob& job) {
  Input& input = job.input;
  const std::string head(input.peek());
  CsvRows rows(job, is_trace_number);
  const Cells& header = rows.header();
  const auto column_named = [&](std::string_view name) -> size_t {
    const auto is_it = [&](const std::string& each) { return equal_ignoring_case(each, name); };
    return std::ranges::find_if(header, is_it) - header.begin();
  };
  const size_t numbering = column_named(kBufferHeading);
  if (numbering == header.size()) {
    throw input.error("no column is named " + in_quotes(kBufferHeading),
                      "export the capture with write_hw_ila_data -csv_file");
  }
  bool has_row = rows.next();
  const bool has_radixes = has_row && rows.cells()[numbering].starts_with("Radix");
  std::vector<SignalColumn> probes =
      probes_of(job, header, sample_columns(head, rows.layout()),
                has_radixes ? rows.cells() : std::span<const std::string_view>());
  TraceBuilder builder;
  builder.trace().declared_signals = probes.size();
  keep_chosen(job, probes);
  for (const SignalColumn& probe : probes) builder.add_signal(probe.name, probe.width);

  const size_t window = column_named(kWindowHeading);
  const size_t gap = column_named("gap");
  WideNumber number;
  for (has_row = has_radixes ? rows.next() : has_row; has_row; has_row = rows.next()) {
    const std::span<const std::string_view> cells = rows.cells();
    const std::optional<uint64_t> sample = whole_number(without_zero_fraction(cells[numbering]));
    if (!sample && cells[numbering].starts_with("Radix")) continue;  // Captures were joined.
    if (!sample) throw input.error(in_quotes(cells[numbering]) + " is not the number of a sample");
    if (window < cells.size() && cells[window] == "0") builder.add_break();
    if (gap < cells.size() && cells[gap] == "1") builder.add_break();
    set_signals(job, probes, cells, number, builder);
    builder.end_cycle(static_cast<double>(*sample));
    check_trace_bytes(input, builder.bytes());
  }
  if (builder.cycles() == 0) throw input.error("the capture has no samples", "it may be cut short");
  builder.columns().cut_short = input.cut_short();
  return std::move(builder).finish(input.name());
}

}  // namespace

bool is_ila(std::string_view head) {
  // The names of an archive's entries are stored as they are.
  if (is_zip(head))
    return contains(head, "waveform.") || contains(head, "probes.ltx") ||
           contains(head, "hw_ila_data");
  constexpr size_t kTitleBytes = 8192;
  const std::string start = lower_case(head.substr(0, kTitleBytes));
  return contains(start, kBufferHeading) && contains(start, kWindowHeading);
}

std::vector<Recording> read_ila(const ReadJob& job) {
  if (!is_zip(job.input.peek())) return {read_capture(job)};
  const std::optional<std::string> text = Zip(job.input).unpack("waveform.csv");
  if (!text) {
    throw Error(job.input.name() + ": the zip archive holds no waveform.csv",
                "export the capture with write_hw_ila_data -csv_file");
  }
  Input input = decoded(Input::of_text(*text, job.input.name()));
  return {read_capture({input, job.options, job.notes})};
}

}  // namespace telltale::formats
