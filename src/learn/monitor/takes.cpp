#include "learn/monitor/takes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "base/statistics.h"
#include "features/spectra/sample_window.h"

namespace telltale {
namespace {

constexpr size_t kMostFrameValues = size_t{1} << 28;
constexpr size_t kMostFrames = 2'000'000;
constexpr std::string_view kStateColumn = "state";

void survey_capture(Take& take) {
  constexpr size_t kBlock = 256;
  const std::unique_ptr<Capture> capture = take.run->open();
  SampleWindow blocks(*capture, kBlock, kBlock);
  double count = 0;
  double sum = 0;
  double squares = 0;
  double squared_means = 0;
  for (std::span<const Iq> block = blocks.next(); !block.empty(); block = blocks.next()) {
    double block_sum = 0;
    for (const Iq sample : block) {
      block_sum += sample.real();
      squares += double{sample.real()} * sample.real();
    }
    count += kBlock;
    sum += block_sum;
    squared_means += block_sum * block_sum / kBlock;
  }
  take.info = capture->info();
  if (count == 0) throw Error(fmt::format("{}: too short to learn from", take.run->name));
  take.duration_s = (count + kBlock / 2.0) / take.info.sample_rate_hz;
  if (!take.info.is_complex)
    take.slow_share = (squared_means - sum * sum / count) / (squares - sum * sum / count);
}

void survey_rows(Take& take) {
  const Recording& rows = *take.run->rows;
  if (rows.end_s().empty()) {
    throw Error(fmt::format("{}: the recording has no times, so it has no phases", take.run->name),
                "record with an interval; for a signal, give --sample-rate");
  }
  take.duration_s = rows.end_s().back();
  std::vector<Annotation>& spans = take.info.annotations;
  for (size_t row = 0; row < rows.row_count(); ++row) {
    const std::string_view state = rows.tag_at(kStateColumn, row);
    const double begin_s = row == 0 ? rows.start_s() : rows.end_s()[row - 1];
    if (state.empty()) continue;
    if (spans.empty() || spans.back().label != state || spans.back().end_s != begin_s)
      spans.push_back({std::string(state), begin_s});
    spans.back().end_s = rows.end_s()[row];
  }
}

}  // namespace

double Corpus::shortest_visit_s() const {
  std::map<std::pair<size_t, size_t>, std::vector<double>> durations;
  for (const Take& take : takes) {
    for (const Visit& visit : take.visits)
      durations[{take.program, visit.state}].push_back(visit.end_s - visit.begin_s);
  }
  double shortest_s = HUGE_VAL;
  for (const auto& [state, of_state] : durations)
    shortest_s = std::min(shortest_s, quantile(of_state, 0.3));
  return shortest_s;
}

Corpus survey_runs(const std::vector<MonitoredRun>& runs) {
  Corpus corpus;
  for (const MonitoredRun& run : runs) {
    const std::string name = run.program.empty() ? "program" : run.program;
    const size_t program = std::ranges::find(corpus.programs, name) - corpus.programs.begin();
    if (program == corpus.programs.size()) corpus.programs.push_back(name);
    corpus.takes.push_back({&run, program});
  }
  parallel_for(runs.size(),
               [&](size_t i) { (runs[i].rows ? survey_rows : survey_capture)(corpus.takes[i]); });
  for (const Take& take : corpus.takes) {
    if (take.run->rows.has_value() != corpus.has_rows() ||
        take.info.is_complex != corpus.takes[0].info.is_complex) {
      throw Error(
          fmt::format("{}: not the same kind of signal as {}", take.run->name, runs[0].name),
          "a model follows IQ captures, real ones or counts, but only one of them");
    }
    if (!take.info.cut_short.empty()) corpus.warnings.push_back(take.info.cut_short);
  }
  return corpus;
}

void cut_frames(Corpus& corpus, const FramePlan& plan) {
  const size_t most =
      std::min(kMostFrames, kMostFrameValues / plan.value_count()) / corpus.takes.size();
  parallel_for(corpus.takes.size(), [&](size_t i) {
    Take& take = corpus.takes[i];
    const std::unique_ptr<Capture> capture = take.run->rows ? nullptr : take.run->open();
    const auto source = capture ? frames_of(*capture, plan) : rates_of(*take.run->rows, plan);
    take.frames.clear();
    for (SignalFrame frame; take.frames.size() < most && source->next(frame);)
      take.frames.push_back(frame);
  });
}

}  // namespace telltale
