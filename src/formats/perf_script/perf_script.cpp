#include "formats/perf_script/perf_script.h"

#include "base/text.h"
#include "formats/input/scan.h"
#include "formats/perf_script/sample_builder.h"
#include "formats/perf_trace/perf_trace.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

/// Whether an address is padded or followed by a module, as no stray number would be.
bool is_clearly_a_frame(std::string_view line) {
  const std::optional<FrameLine> frame = parse_frame(line);
  if (!frame) return false;
  std::string_view rest = line;
  take_word(rest);
  return !frame->module.empty() ||
         (is_blank(line[0]) && line.size() - rest.size() == 17 && !rest.starts_with("  "));
}

/// Whether an untimed line is a sample on its own evidence.
bool is_clearly_a_sample(const SampleLine& sample) {
  return is_known_event(sample.event) ? sample.tid != -1 || sample.period || find_frame(sample.rest)
                                      : sample.tid != -1 && contains(sample.event, ":");
}

class ScriptReader {
 public:
  explicit ScriptReader(const ReadJob& job)
      : job_(job), builder_(job.input), trace_(job, builder_) {}

  Recording read() {
    Input& input = job_.input;
    std::string cut_short;
    for (std::string_view line; input.next_line(line);) {
      if (input.line_is_open() && !ends_whole(line)) {
        cut_short = input.place() + ": the line is cut short";
      } else if (!read_any_line(line)) {
        job_.notes.skipped.add("lines that are not samples", input);
      }
    }
    if (!builder_.has_samples() && !trace_.has_cycles()) {
      throw input.error(builder_.has_markers() ? "there are only probes, which are no evidence"
                                               : "there are no samples",
                        "record events too, as in `perf record -e cycles,instructions`");
    }
    Columns columns = builder_.finish();
    columns.cut_short = cut_short.empty() ? input.cut_short() : cut_short;
    return trace_.finish(std::move(columns));
  }

 private:
  /// What the lines after a sample's own may be.
  enum class Next { kSample, kChain, kIgnoredChain };

  /// An editor may have dropped the last line's end. A closed module shows that no more is lost.
  static bool ends_whole(std::string_view line) {
    if (const size_t arrow = line.find(" => "); arrow != kNotFound) {
      return line.ends_with(')') && contains(line.substr(arrow), " (");
    }
    return line.ends_with(')') && (contains(line, " (/") || contains(line, " (["));
  }

  /// A line may add to the trace as well as to the samples.
  bool read_any_line(std::string_view line) {
    if (const std::optional<std::string_view> why = parse_decoder_error(line)) {
      job_.notes.warnings.add("gaps, where the decoder lost the trace", job_.input);
      trace_.add_gap(*why);
      return true;
    }
    // Most lines end with their module, and so need no search.
    const bool has_tail = !line.ends_with(')') && tail_.take_from(line);
    fields_ = line;
    const bool is_read = (has_tail && trim(line).empty()) || read_line(line);
    if (has_tail) trace_.add_tail(tail_);
    const std::optional<BranchLine> branch = parse_branch(fields_);
    if (branch) trace_.add_branch(*branch);
    return is_read || has_tail || branch;
  }

  bool read_line(std::string_view line) {
    if (trim(line).empty()) {
      next_ = Next::kSample;
      return true;
    }
    const bool is_indented = line.starts_with('\t');
    if (is_indented && read_frame(line)) {
      job_.input.source().note_shared(line.size());
      return true;
    }
    if (const std::optional<SampleLine> sample = parse_timed_sample(line)) {
      is_timed_ = true;
      read_sample(*sample);
      return true;
    }
    if (line.starts_with('#')) {
      fields_ = {};
      return true;
    }
    if (!is_timed_) {
      const std::optional<SampleLine> sample = parse_untimed_sample(line);
      if (sample &&
          (is_clearly_a_sample(*sample) || (next_ == Next::kSample && sample->tid != -1))) {
        read_sample(*sample);
        return true;
      }
    }
    if (const std::optional<SourceLine> source = parse_source(line)) {
      builder_.set_source(*source);
      return true;
    }
    return is_clearly_a_frame(line) && read_frame(line);
  }

  void read_sample(const SampleLine& sample) {
    has_sample_lines_ = true;
    std::string_view rest = fields_ = sample.rest;
    const std::string_view kind = sample.event.empty() ? take_word(rest) : sample.event;
    if (kind.starts_with("PERF_RECORD_")) {
      if (kind.starts_with("PERF_RECORD_LOST")) {
        job_.notes.warnings.add("places where perf lost samples", job_.input);
      } else {
        job_.notes.skipped.add("records that are not samples", job_.input);
      }
      next_ = Next::kIgnoredChain;
      return;
    }
    builder_.add_sample(sample);
    next_ = Next::kChain;
    if (const std::optional<FrameLine> frame = find_frame(sample.rest)) builder_.add_frame(*frame);
  }

  bool read_frame(std::string_view line) {
    const std::optional<FrameLine> frame = parse_frame(line);
    if (!frame) return false;
    // With `-F ip,sym` there are only frames: chains between blank lines, or one to a line.
    if (!has_sample_lines_ && (next_ == Next::kSample || !line.starts_with('\t'))) {
      builder_.add_sample({});
      next_ = Next::kChain;
    }
    if (next_ == Next::kChain) builder_.add_frame(*frame);
    return next_ != Next::kSample;
  }

  const ReadJob& job_;
  SampleBuilder builder_;
  PerfTrace trace_;
  TraceTail tail_;
  std::string_view fields_;  ///< Of the latest line: what follows its event, or all of it.
  Next next_ = Next::kSample;
  bool is_timed_ = false;
  bool has_sample_lines_ = false;
};

}  // namespace

bool is_perf_script(std::string_view head) {
  constexpr size_t kLinesToJudge = 40;
  size_t lines = 0;
  size_t fitting = 0;
  Input input = Input::of_text(head);
  for (std::string_view line; lines < kLinesToJudge && input.next_line(line);) {
    const std::optional<SampleLine> timed = parse_timed_sample(line);
    if (!timed && (trim(line).empty() || line.starts_with('#') || parse_source(line))) continue;
    const std::optional<SampleLine> untimed = timed ? std::nullopt : parse_untimed_sample(line);
    ++lines;
    const bool is_sample =
        timed ? timed->tid != -1 || !timed->event.empty() || find_frame(timed->rest)
              : (untimed && is_clearly_a_sample(*untimed)) || is_clearly_a_frame(line);
    if (is_sample || is_trace_line(line)) ++fitting;
  }
  return fitting > 0 && 2 * fitting >= lines;
}

std::vector<Recording> read_perf_script(const ReadJob& job) { return {ScriptReader(job).read()}; }

}  // namespace telltale::formats
