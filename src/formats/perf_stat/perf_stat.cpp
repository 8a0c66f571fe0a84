#include "formats/perf_stat/perf_stat.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "formats/counts/count_runs.h"
#include "formats/counts/printed_count.h"
#include "formats/input/scan.h"
#include "formats/perf_stat/human_line.h"
#include "formats/perf_stat/json_line.h"
#include "formats/perf_stat/saved_line.h"
#include "formats/perf_stat/separated_line.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

constexpr std::string_view kStartMark = "# started on ";

bool is_start_line(std::string_view line) {
  take(line, '"');
  return line.starts_with(kStartMark);
}

/// Whether a count's line ends as perf ends them, so that only its line end can be lost.
bool ends_whole(std::string_view line) {
  line = trim(line);
  for (const std::string_view end : {"}", "%)", "% )", ",,", ";;", "/sec", "utilized", "GHz",
                                     "per cycle", "branches", "refs", "accesses", "idle"}) {
    if (line.ends_with(end)) return end != "branches" || contains(line, "of all");
  }
  return false;
}

/// Whether it was a line of `perf stat -x` before something rewrote its numbers.
bool is_altered_count(std::string_view line, bool is_saved) {
  constexpr size_t kFewestFields = 5;
  size_t fields = 0;
  bool has_event = is_saved && !line.empty() && is_digit(line[0]);
  for (; !line.empty() && fields < 16; take_bytes(line, 1), ++fields) {
    std::string_view field = take_bytes(line, line.find_first_of(",;\t|"));
    if (take(field, '"')) field = take_field(field, '"');
    has_event |= fields >= 2 && is_known_event(field);
  }
  return has_event && fields >= kFewestFields;
}

/// Whether the first counts are as a spreadsheet saved them. Some of those would also pass for
/// perf's own with another meaning, as "1,5,,cycles" does for a count of one and a half.
bool starts_as_saved(std::string_view head) {
  constexpr size_t kLinesToJudge = 16;
  Input input = Input::of_text(head);
  SeparatedLines separated;
  SavedLines saved;
  Count count;
  Count own;
  for (std::string_view line; input.line_number() < kLinesToJudge && input.next_line(line);) {
    if (input.line_is_open()) break;
    if (!saved.parse(line, count)) continue;
    if (!separated.parse(line, own) || own.place != count.place || own.cgroup != count.cgroup)
      return true;
    // Where perf writes decimal commas, it does so in the percentage too.
    const double percent = count.figures.running_percent;
    if (is_missing(own.time_s) != is_missing(count.time_s) && percent != std::floor(percent))
      return true;
  }
  return false;
}

class StatReader {
 public:
  explicit StatReader(const ReadJob& job)
      : job_(job), runs_(job), is_saved_(starts_as_saved(job.input.peek())) {}

  std::vector<Recording> read() {
    Input& input = job_.input;
    std::string cut_short;
    Count count;
    for (std::string_view line; input.next_line(line);) {
      if (input.line_is_open() && !is_whole(line)) {
        cut_short = input.place() + ": the line is cut short";
      } else if (parse_count(line, count)) {
        if (is_saved_) refuse_merged_intervals(count);
        runs_.add(count);
        has_ended_ = false;
      } else {
        read_other(line);
      }
    }
    return runs_.finish(cut_short);
  }

 private:
  /// Searching a line for a separator is slow, so the layout of the latest count goes first.
  bool parse_count(std::string_view line, Count& count) {
    if (is_saved_ && saved_.parse(line, count)) return true;
    if (is_human_ && parse_human(line, count)) return true;
    if ((line.starts_with('{') && json_.parse(line, count)) || separated_.parse(line, count)) {
      is_human_ = false;
      return true;
    }
    if (is_human_) return false;
    // A cut line could pass for a saved one: "49.5" of "49.53".
    if (!is_saved_ && !job_.input.line_is_open() && saved_.parse(line, count))
      return is_saved_ = true;
    return is_human_ = parse_human(line, count);
  }

  void refuse_merged_intervals(const Count& count) {
    if (is_missing(count.time_s) || !saved_.has_coarse_time()) return;
    std::string counter = fmt::format("{} {} {}", count.place, count.event, count.cgroup);
    if (count.time_s != interval_s_) {
      interval_s_ = count.time_s;
      first_counter_ = std::move(counter);
    } else if (counter == first_counter_) {
      throw job_.input.error("two intervals have the same time",
                             "a spreadsheet may have rounded the times: use the original file");
    }
  }

  bool parse_human(std::string_view line, Count& count) {
    if (contains(line, " seconds ") || !parse_human_line(line, runs_.in_block(), count))
      return false;
    // Counts picked out with grep have no heading. Beside framed ones, they are a program's output.
    const bool is_framed = runs_.in_block() || !is_missing(count.time_s);
    has_framed_counts_ |= is_framed;
    return is_framed || !has_framed_counts_;
  }

  /// Judges a last line that has no line end.
  bool is_whole(std::string_view line) {
    if (parse_elapsed_s(line)) return true;
    Count count;
    if (!parse_count(line, count)) return has_ended_ && !parse_heading(line);
    if (is_saved_ && line.ends_with("\t\t")) return true;
    return ends_whole(line) && (is_human_ || !is_missing(count.figures.running_ns));
  }

  void read_other(std::string_view line) {
    if (const std::optional<Scope> scope = parse_heading(line)) {
      runs_.open_block(*scope);
      has_ended_ = false;
    } else if (const std::optional<double> elapsed_s = parse_elapsed_s(line)) {
      runs_.close_block(*elapsed_s);
      has_ended_ = true;
    } else if (is_start_line(line)) {
      runs_.start_over();
      interval_s_ = kMissing;
    } else if (is_metric_line(line)) {
      // The count's percentages come after its last metric.
      if (Figures* figures = runs_.latest_figures()) read_percentages(line, *figures);
    } else if (!line.starts_with('#') && is_altered_count(line, is_saved_)) {
      job_.notes.warnings.add("counts were skipped, since they are not as perf writes them",
                              job_.input);
    } else if (line.find_first_not_of(",; \t") != kNotFound && !trim(line).starts_with('#') &&
               !is_cpu_time_line(line)) {
      job_.notes.skipped.add("lines that are not counts", job_.input);
    }
  }

  const ReadJob& job_;
  CountRuns runs_;
  SeparatedLines separated_;
  JsonLines json_;
  SavedLines saved_;
  bool is_saved_;
  double interval_s_ = kMissing;  ///< Of saved counts, with the counter that began it.
  std::string first_counter_;
  bool is_human_ = false;
  bool has_framed_counts_ = false;
  bool has_ended_ = false;  ///< An elapsed time has shown the latest run to be whole.
};

}  // namespace

bool is_perf_stat(std::string_view head) {
  if (is_start_line(head) || parse_heading(head) || contains(head, "counts unit events"))
    return true;
  constexpr size_t kLinesToJudge = 100;
  SavedLines saved;
  Input input = Input::of_text(head);
  for (std::string_view line; input.line_number() < kLinesToJudge && input.next_line(line);) {
    Count count;
    if (JsonLines().parse(line, count) || line.starts_with("{\"metric-value\"")) return true;
    if (saved.parse(line, count) && is_known_event(count.event)) return true;
    if (SeparatedLines().parse(line, count) || parse_human_line(line, false, count)) {
      // A table's row can have this shape by chance, but hardly with an event in the right place.
      return input.line_number() == 1 || is_known_event(count.event) ||
             count.event.find_first_of("/:.") != kNotFound;
    }
  }
  return false;
}

std::vector<Recording> find_perf_stat(const ReadJob& job) { return StatReader(job).read(); }

std::vector<Recording> read_perf_stat(const ReadJob& job) {
  std::vector<Recording> runs = find_perf_stat(job);
  if (runs.empty() && !job.notes.warnings.all().empty()) {
    throw job.input.error("the counts are not as perf stat writes them",
                          "a spreadsheet may have shortened the numbers: use the original file");
  }
  if (runs.empty()) {
    throw job.input.error("perf stat's output holds no counts",
                          "it may be cut short; or record again without --metric-only");
  }
  return runs;
}

}  // namespace telltale::formats
