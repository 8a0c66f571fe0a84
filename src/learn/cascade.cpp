#include "learn/cascade.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/random.h"
#include "models/judge.h"
#include "recording/live.h"
#include "recording/pairing.h"

namespace telltale {
namespace {

constexpr double kRecallOfSecondStage = 0.995;
constexpr size_t kMostIncidentsOfRun = 4;
constexpr size_t kStretchesOfBenignRun = 3;

LabelledRun trace_of(const LabelledRun& run, Recording trace, Label label) {
  for (const std::string& name : run.recording.tag_names()) {
    trace.set_tag(name, std::string(run.recording.tag(name)));
  }
  trace.rename(run.recording.run());
  return {std::move(trace), label};
}

Label label_of(const LabelledRun& run, const Frame& frame, Window steps) {
  if (!run.changes()) return run.label;
  return run.slice(frame.row_edges[steps.begin], frame.row_edges[steps.end]).label;
}

/// Stretches of the training runs' traces.
class Stretches {
 public:
  Stretches(const Dataset& dataset, uint64_t seed)
      : found{.behaviours = dataset.behaviours}, random_(seed) {}

  void add_incidents(const LabelledRun& run, const Judgement& judgement) {
    const std::span<const Episode> incidents = judgement.incidents;
    for (const Episode& incident :
         incidents.first(std::min(incidents.size(), kMostIncidentsOfRun))) {
      const Window steps = judgement.steps_of(incident);
      std::optional<Recording> trace = trace_during(run.recording, judgement.frame, steps);
      if (!trace) continue;
      if (run.recording.columns().live_log)  // A watcher waits for no more than this.
        trace = trace->slice(0, std::min(trace->row_count(), live::kSamplesInReview));
      add(run, *trace, label_of(run, judgement.frame, steps));
      lengths_.push_back(trace->row_count());
    }
  }

  /// The first stage hardly errs on its own training data, so benign stretches are drawn at
  /// random. They are as long as the incidents, or length would give the label.
  void add_benign(const LabelledRun& run) {
    const std::optional<Recording> trace = trace_during(run.recording, {}, {});
    for (size_t i = 0; trace && !lengths_.empty() && i < kStretchesOfBenignRun; ++i) {
      const size_t length = std::min(trace->row_count(), lengths_[random_.below(lengths_.size())]);
      const size_t begin = random_.below(trace->row_count() - length + 1);
      add(run, trace->slice(begin, begin + length), kBenignLabel);
      if (2 * length > trace->row_count()) break;
    }
  }

  Dataset found;

 private:
  void add(const LabelledRun& run, const Recording& trace, Label label) {
    Recording& added = found.runs.emplace_back(trace_of(run, trace, label)).recording;
    // Stretches of one run must be held out together.
    if (added.tag(kProgramTag).empty()) added.set_tag(std::string(kProgramTag), added.run());
  }

  Random random_;
  std::vector<size_t> lengths_;
};

}  // namespace

bool has_pairs(const Dataset& dataset) {
  return std::ranges::any_of(
      dataset.runs, [](const LabelledRun& run) { return run.recording.pairing() != nullptr; });
}

Dataset traces_of(const Dataset& dataset) {
  Dataset traces{.behaviours = dataset.behaviours};
  for (const LabelledRun& run : dataset.runs) {
    if (run.recording.trace() != nullptr) {
      traces.runs.push_back(run);
    } else if (run.recording.pairing() != nullptr) {
      traces.runs.push_back(trace_of(run, run.recording.pairing()->trace, run.label));
    } else {
      throw Error(fmt::format("the run '{}' has no trace", run.recording.run()),
                  "give each run's trace in the manifest's 'trace' column, record with "
                  "--registers, or use --mode counters");
    }
  }
  return traces;
}

Training train_second_stage(const Dataset& dataset, const Model& first,
                            const TrainOptions& options) {
  Stretches stretches(dataset, options.seed);
  Judge judge(first);
  for (const LabelledRun& run : dataset.runs) stretches.add_incidents(run, judge(run.recording));
  for (const LabelledRun& run : dataset.benign_part().runs) stretches.add_benign(run);
  if (std::ranges::none_of(stretches.found.runs, &LabelledRun::has_malicious)) {
    throw Error(
        "no trace covers a span that the counters find malicious, so a second stage has nothing to "
        "learn from",
        "check the offsets between counters and traces, or use --mode counters or --mode trace");
  }
  // The verdict needs no name from this stage.
  stretches.found.behaviours = {"malicious"};
  for (LabelledRun& run : stretches.found.runs) run.label = run.has_malicious();
  return train(stretches.found,
               {.kind = options.trace_kind.empty() ? options.kind : options.trace_kind,
                .least_recall = kRecallOfSecondStage,
                .not_evidence = options.not_evidence,
                .seed = options.seed,
                .progress = options.progress});
}

}  // namespace telltale
