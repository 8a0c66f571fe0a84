#include "learn/survey.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "features/frame.h"
#include "features/signal_views.h"
#include "recording/event_names.h"
#include "recording/trace.h"

namespace telltale {
namespace {

/// Sampled runs have no steps of their own; a typical one is given about this many.
constexpr double kStepsOfSampledRun = 64;
/// A total from fewer samples is off by a third or more, and a like run may have none at all.
constexpr size_t kEnoughSamples = 10;

double two_digits(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::round(value / unit) * unit;
}

/// Traces from perf have counts too, and so can join other recordings of counts.
bool are_traces(const Dataset& dataset) {
  const auto other = std::ranges::find(
      dataset.runs, nullptr, [](const LabelledRun& run) { return run.recording.trace(); });
  if (other == dataset.runs.end()) return true;
  for (const LabelledRun& run : dataset.runs) {
    if (run.recording.trace() == nullptr || !run.recording.log().samples.empty()) continue;
    throw Error(run.recording.run() + " is a trace, and " + other->recording.run() + " is not",
                "train on one kind, or pair them in a manifest with the columns path and trace");
  }
  return false;
}

/// 1 for a signal that does something of its own, 0 for one that only tells the time, and missing
/// for one without values. So it adds up like the total of a count.
double signal_total(const Recording& recording, size_t channel) {
  const TraceSignal* signal = recording.signal(channel);
  if (signal == nullptr || signal->values.bytes() == 0) return kMissing;
  return is_free_running(*recording.trace(), *signal) ? 0 : 1;
}

std::vector<ChannelSurvey> survey_channels(const Dataset& dataset, bool traces) {
  std::map<std::string, ChannelSurvey> by_name;
  const Columns* known_columns = nullptr;
  std::vector<ChannelSurvey*> entries;
  for (const LabelledRun& run : dataset.runs) {
    const Recording& recording = run.recording;
    if (std::exchange(known_columns, &recording.columns()) != &recording.columns()) {
      entries.clear();
      for (const Channel& channel : recording.channels()) {
        const auto entry =
            by_name.try_emplace(lower_case(channel.name), ChannelSurvey{channel.name});
        entries.push_back(&entry.first->second);
      }
    }
    std::vector<size_t> samples(recording.log().samples.empty() ? 0 : entries.size());
    for (const Sample& sample : recording.log().samples) {
      if (sample.channel != kNoIndex && ++samples[sample.channel] == kEnoughSamples)
        ++entries[sample.channel]->well_sampled_runs;
    }
    for (size_t i = 0; i < entries.size(); ++i) {
      const double total = traces ? signal_total(recording, i) : recording.total(i);
      if (is_missing(total)) continue;
      const ChannelKind kind = recording.channels()[i].kind;
      ++entries[i]->runs;
      entries[i]->active_runs += total != 0;
      entries[i]->malicious_runs += run.has_malicious();
      entries[i]->total += std::abs(total);
      entries[i]->is_signal = traces;
      entries[i]->is_level |= kind == ChannelKind::kLevel;
      entries[i]->is_sampled |= kind == ChannelKind::kSampled;
      entries[i]->has_user_part |= kind == ChannelKind::kSampled && !recording.log().sites.empty();
    }
  }

  const size_t malicious = std::ranges::count_if(dataset.runs, &LabelledRun::has_malicious);
  const size_t benign = dataset.runs.size() - malicious;
  std::vector<ChannelSurvey> channels;
  for (auto& [name, channel] : by_name) {
    // Where only normal behaviour is learned, an event that never occurs is the surest sign. A
    // signal without a total is a clock.
    if (channel.total == 0 && (malicious > 0 || traces)) continue;
    // perf's duration_time repeats the length of each interval, and so the sample rate.
    if (is_probe(name) || name == "duration_time") continue;
    if (channel.malicious_runs == malicious && channel.runs - malicious < 0.9 * benign) continue;
    channel.has_user_part |= by_name.contains(name + ":u");
    channels.push_back(channel);
  }
  return channels;
}

}  // namespace

Survey survey(const Dataset& dataset) {
  const bool traces = are_traces(dataset);
  Survey found{.channels = survey_channels(dataset, traces), .traces = traces};
  if (found.channels.empty()) {
    throw Error(traces ? "nothing to learn from: every signal is missing, a clock, or traced for "
                         "one class only"
                       : "nothing to learn from: every channel is missing, zero, or counted for "
                         "one class only",
                "see what was read with: telltale inspect FILE");
  }

  std::vector<double> lengths;
  std::vector<double> row_spans;
  found.sample_groups = std::ranges::all_of(dataset.runs, [](const LabelledRun& run) {
    return run.recording.columns().rows_are_sample_groups;
  });
  found.timed = !found.sample_groups && !traces &&
                std::ranges::none_of(dataset.runs, [](const LabelledRun& run) {
                  return is_missing(run.recording.duration_s());
                });
  for (const LabelledRun& run : dataset.runs) {
    const size_t rows = run.recording.row_count();
    lengths.push_back(found.timed ? run.recording.duration_s() : static_cast<double>(rows));
    if (rows > 1) row_spans.push_back(typical_row_s(run.recording));
  }
  const double typical = median(lengths);
  found.lengths_differ = quantile(lengths, 0.95) > 1.2 * quantile(lengths, 0.05);
  if (!found.timed) {
    found.typical_steps = std::max<size_t>(1, static_cast<size_t>(typical));
    return found;
  }

  // The coarsest rate sets the step, so that no run gives its own rate away.
  const bool has_rows = std::ranges::any_of(
      dataset.runs, [](const LabelledRun& run) { return run.recording.row_count() > 0; });
  const double step_s = !row_spans.empty() ? quantile(row_spans, 1)
                        : has_rows         ? typical
                                           : typical / kStepsOfSampledRun;
  if (!(step_s > 0)) throw Error("the times of the data do not advance", "check the time column");
  found.step_s = two_digits(step_s);
  found.typical_steps = std::max<size_t>(1, std::lround(typical / found.step_s));
  return found;
}

}  // namespace telltale
