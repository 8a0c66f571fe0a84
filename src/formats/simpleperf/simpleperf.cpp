#include "formats/simpleperf/simpleperf.h"

#include "base/text.h"
#include "formats/counts/count_runs.h"
#include "formats/counts/printed_count.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

constexpr std::string_view kHeading = "Performance counter statistics";

/// Reads "VALUE" or "VALUE(UNIT)".
bool parse_value(std::string_view text, Count& count) {
  const std::optional<double> value = take_printed_count(text);
  if (take(text, '(')) count.unit = take_field(text, ')');
  count.figures.value = value.value_or(kMissing);
  return value && text.empty();
}

class SimpleperfReader {
 public:
  explicit SimpleperfReader(const ReadJob& job) : job_(job), runs_(job) {}

  std::vector<Recording> read() {
    Input& input = job_.input;
    for (std::string_view line; input.next_line(line);) {
      // A cut line leaves its block open, which marks the run.
      if (!input.line_is_open() || contains(line, "seconds")) read_line(trim(line));
    }
    std::vector<Recording> runs = runs_.finish({});
    if (runs.empty())
      throw input.error("simpleperf's output holds no counts", "it may be cut short");
    return runs;
  }

 private:
  void read_line(std::string_view line) {
    Count count;
    if (take(line, kHeading)) {
      is_csv_ = line.starts_with(',');
      has_threads_ = false;
      runs_.open_block(Scope::kUnknown);
    } else if (take(line, "Total test time")) {
      take_while(line, [](char c) { return !is_digit(c); });
      runs_.close_block(take_decimal(line).value_or(kMissing));
    } else if (contains(line, "multiplexing")) {
      job_.notes.warnings.add("counters were multiplexed, so any count may be too low", job_.input);
    } else if (line.starts_with('#') && contains(line, "event_name")) {
      has_threads_ = contains(line, "tid");
    } else if (runs_.in_block() && (is_csv_ ? parse_csv(line, count) : parse_text(line, count))) {
      runs_.add(count);
    } else if (!line.empty()) {
      job_.notes.skipped.add("lines that are not counts", job_.input);
    }
  }

  /// `[THREAD PID TID] [CPU] VALUE EVENT # COMMENT [(PERCENT%)]`
  bool parse_text(std::string_view line, Count& count) {
    read_percentages(line, count.figures);
    line = line.substr(0, line.rfind(" #"));
    fields_.clear();
    for (auto word = take_word(line); !word.empty(); word = take_word(line))
      fields_.push_back(word);
    return parse_fields(count);
  }

  /// The same between commas, where the comment starts at the first number after the event.
  bool parse_csv(std::string_view line, Count& count) {
    if (line.ends_with(',')) read_percentages(line.substr(0, line.size() - 1), count.figures);
    fields_.clear();
    while (!line.empty()) {
      fields_.push_back(take_field(line, ','));
      has_threads_ = fields_.size() >= 5;
      if (parse_fields(count)) return true;
    }
    return false;
  }

  bool parse_fields(Count& count) {
    if (fields_.size() < 2) return false;
    const std::span<const std::string_view> lead(fields_.data(), fields_.size() - 2);
    count.event = fields_.back();
    if (count.event.empty() || !is_letter(count.event[0])) return false;
    if (!parse_value(fields_[lead.size()], count)) return false;
    if (has_threads_ ? lead.size() < 3 : lead.size() > 1) return false;
    place_ = lead.size() == 1 ? "CPU" : "";
    for (const std::string_view field : lead) {
      place_.append(has_threads_ && !place_.empty() ? " " : "").append(field);
    }
    count.place = place_;
    return lead.empty() || all_digits(lead.back());
  }

  const ReadJob& job_;
  CountRuns runs_;
  bool is_csv_ = false;
  bool has_threads_ = false;
  std::vector<std::string_view> fields_;
  std::string place_;
};

}  // namespace

bool is_simpleperf(std::string_view head) { return contains(head, kHeading); }

std::vector<Recording> read_simpleperf(const ReadJob& job) { return SimpleperfReader(job).read(); }

}  // namespace telltale::formats
