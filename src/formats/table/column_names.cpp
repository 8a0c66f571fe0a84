#include "formats/table/column_names.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/input/limits.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/table/units.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

bool names_an_index(std::string_view name, std::string_view last_word) {
  return name.empty() || name.starts_with("unnamed_") ||
         is_one_of(last_word, {"id", "pid", "tid", "ppid", "tgid", "uid", "gid", "index", "idx"}) ||
         is_one_of(name, {"cpu",       "core",       "socket",   "thread",        "process",
                          "row",       "rowid",      "sample",   "seq",           "level_0",
                          "row_names", "row_number", "row_no",   "sample_number", "sample_no",
                          "cpuid",     "processid",  "threadid", "runid",         "sampleid"});
}

bool names_a_moment(std::string_view name, std::string_view last_word) {
  return contains(name, "timestamp") || is_one_of(last_word, {"date", "datetime", "epoch", "at"}) ||
         is_one_of(name, {"time", "ts", "time_stamp", "date_time", "start_time", "end_time",
                          "unix_time", "unixtime", "epoch_time", "time_s", "time_sec",
                          "time_seconds", "time_ms", "time_us", "time_ns"});
}

bool names_the_sample_rate(std::string_view name) {
  for (const std::string_view start : {"sample_rate", "samplerate", "sample_freq", "sample_period",
                                       "sample_interval", "sampling"}) {
    if (name.starts_with(start)) return true;
  }
  return is_one_of(name, {"freq", "frequency", "freq_hz", "frequency_hz", "rate_hz", "hz",
                          "interval", "interval_ms", "interval_s"});
}

bool names_no_evidence(std::string_view heading) {
  if (is_probe(heading)) return true;
  // Vendors' events, tracepoints and opcodes may end in any word: "uops.index", "op.rdpid".
  if (heading.find_first_of("/:") != kNotFound && !heading.starts_with("Unnamed")) return false;
  const std::string name = snake_case(heading);
  const bool is_dotted = contains(heading, ".") && !name.ends_with("_id");
  const std::string_view last_word =
      std::string_view(name).substr(is_dotted ? 0 : name.rfind('_') + 1);
  return names_an_index(name, last_word) || names_a_moment(name, last_word) ||
         names_the_sample_rate(name);
}

void refuse_repeated_names(const Input& input, std::span<const ColumnHeading> headings) {
  Interner names;
  for (const ColumnHeading& heading : headings) {
    if (heading.name.empty() || names.intern(heading.name).second) continue;
    throw input.error("two columns are named " + in_quotes(heading.name), "rename or remove one");
  }
}

Error no_such_column(const Input& input, std::string_view name,
                     std::span<const ColumnHeading> headings) {
  constexpr size_t kMostListed = 40;
  std::string hint = "the columns are";
  for (const ColumnHeading& heading : headings.first(std::min(headings.size(), kMostListed))) {
    hint += ' ' + in_quotes(heading.name);
  }
  return input.error("no column is named " + in_quotes(name),
                     hint + (headings.size() > kMostListed ? " and more" : ""));
}

}  // namespace

std::string snake_case(std::string_view name) {
  std::string words;
  char previous = 0;
  for (const char c : name) {
    const bool in_word = is_letter(c) || is_digit(c) || (c & 0x80) != 0;
    const bool starts_word = c >= 'A' && c <= 'Z' && previous >= 'a' && previous <= 'z';
    if ((!in_word || starts_word) && !words.empty() && words.back() != '_') words += '_';
    if (in_word) words += c;
    previous = c;
  }
  if (words.ends_with('_')) words.pop_back();
  return lower_case(words);
}

std::vector<ColumnHeading> headings_of(std::span<const std::string> names) {
  std::vector<ColumnHeading> headings;
  for (const std::string& name : names) headings.push_back({name});
  return headings;
}

std::vector<ColumnRole> assign_roles(const ReadJob& job, std::span<const ColumnHeading> headings) {
  if (headings.size() > kMaxChannels) {
    throw job.input.error(fmt::format("the table has more than {} columns", kMaxChannels),
                          "a row is a sample, and a column an event");
  }
  refuse_repeated_names(job.input, headings);

  std::vector<ColumnRole> roles;
  for (const ColumnHeading& heading : headings) {
    const auto is_named = [&](std::string_view name) {
      return equal_ignoring_case(name, heading.name);
    };
    // A reserved name holds no evidence even where the options give its role to another column.
    const bool is_text = heading.is_text ||
                         std::ranges::any_of(job.options.text_columns, is_named) ||
                         is_one_of(lower_case(heading.name), {"label", "class", "run", "program"});
    roles.push_back(is_text                           ? ColumnRole::kText
                    : names_no_evidence(heading.name) ? ColumnRole::kId
                                                      : ColumnRole::kMeasured);
  }

  const auto assign = [&](ColumnRole role, std::string_view chosen, std::string_view usual) {
    for (size_t i = 0; i < headings.size(); ++i) {
      if (!equal_ignoring_case(headings[i].name, chosen.empty() ? usual : chosen)) continue;
      if (chosen.empty() && roles[i] >= ColumnRole::kLabel) continue;
      roles[i] = role;
      return true;
    }
    if (!chosen.empty()) throw no_such_column(job.input, chosen, headings);
    return false;
  };
  assign(ColumnRole::kTime, job.options.time_column, "time");
  assign(ColumnRole::kRun, job.options.run_column, "run");
  assign(ColumnRole::kProgram, job.options.program_column, kProgramTag);
  if (!assign(ColumnRole::kLabel, job.options.label_column, kLabelTag) &&
      !assign(ColumnRole::kLabel, "", "class") && headings.back().may_be_label &&
      roles.back() == ColumnRole::kText) {
    roles.back() = ColumnRole::kLabel;
  }
  return roles;
}

std::string tag_name(std::string_view heading, ColumnRole role) {
  if (role == ColumnRole::kLabel) return std::string(kLabelTag);
  if (role == ColumnRole::kProgram) return std::string(kProgramTag);
  const bool is_displaced = is_one_of(lower_case(heading), {kLabelTag, kProgramTag});
  return heading.empty() ? "index" : (is_displaced ? "original " : "") + std::string(heading);
}

bool is_familiar_name(std::string_view name) {
  take(name, "# ");
  if (const auto [bare, unit] = split_unit(name); seconds_per(unit) || event_scale(bare, unit))
    name = bare;
  return is_one_of(lower_case(name), {"label", "class", "run", "program", "time", "path"}) ||
         is_known_event(name);
}

std::string_view plain_label(std::string_view cell) {
  if (is_one_of(cell, {"NA", "N/A", "NaN", "nan", "?"})) return {};
  return without_zero_fraction(cell);
}

}  // namespace telltale::formats
