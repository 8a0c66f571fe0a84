#include "features/frame.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "features/motifs.h"
#include "recording/live.h"
#include "recording/trace.h"

namespace telltale {
namespace {

/// Rows are never split: sharing a count between steps would smooth what the model looks at.
void lay_out_rows(const Recording& recording, const Grid& grid, Frame& frame) {
  const std::span<const double> end_s = recording.end_s();
  const size_t rows = recording.row_count();
  frame.row_edges = {0};
  double step_start_s = recording.start_s();
  for (size_t row = 1; row <= rows; ++row) {
    bool ends_step = row == rows || grid.kind != Grid::Kind::kWhole;
    if (row < rows && grid.kind == Grid::Kind::kTime && !end_s.empty()) {
      ends_step = grid.ends_step(step_start_s, end_s[row - 1], end_s[row]);
      if (ends_step) step_start_s = end_s[row - 1];
    }
    if (ends_step) frame.row_edges.push_back(row);
  }
  frame.steps = frame.row_edges.size() - 1;
  if (end_s.empty()) return;
  for (const size_t edge : frame.row_edges) {
    frame.edges_s.push_back(edge == 0 ? recording.start_s() : end_s[edge - 1]);
  }
}

/// The times of a trace only say where, so the frame has its edges but no duration.
void lay_out_cycles(const Recording& recording, const Grid& grid, size_t inputs, Frame& frame) {
  if (recording.row_count() * std::max<size_t>(inputs, 3) > kMaxTraceValues) {
    throw Error(fmt::format("{}: {} cycles of {} inputs are more than the limit of {} values",
                            recording.run(), recording.row_count(), inputs, kMaxTraceValues),
                "split the trace, or train on fewer signals with --signals");
  }
  lay_out_rows(recording, grid, frame);
  frame.duration_s = kMissing;
  frame.of_cycles = true;
  if (!recording.trace()->has_times()) return;
  for (const size_t edge : frame.row_edges) frame.edges_s.push_back(recording.time_at_s(edge));
}

void lay_out_time(const Recording& recording, const Grid& grid, Frame& frame) {
  frame.steps = 1;
  if (is_missing(frame.duration_s)) return;
  const double step_s = grid.kind == Grid::Kind::kTime ? grid.step_s : frame.duration_s;
  const double steps = std::max(1.0, std::ceil(frame.duration_s / step_s));
  // Steps without a sample cost memory too, and one stray time can make any number of them.
  constexpr size_t kFreeSteps = 1'000'000;
  constexpr size_t kStepsPerSample = 1000;
  const size_t most =
      std::min(kMaxSteps, kFreeSteps + kStepsPerSample * recording.log().samples.size());
  if (steps > static_cast<double>(most)) {
    throw Error(fmt::format("{}: {:.0f} s in steps of {} s is more than the limit of {} steps",
                            recording.run(), frame.duration_s, step_s, most),
                "check the times, or split the recording");
  }
  frame.steps = static_cast<size_t>(steps);
  for (size_t edge = 0; edge <= frame.steps; ++edge) frame.edges_s.push_back(edge * step_s);
}

/// A step with gaps is scaled up from the rows that it has.
void add_rows(std::span<const double> rows, View view, const Frame& frame, std::span<double> out) {
  for (size_t step = 0; step < frame.steps; ++step) {
    const size_t begin = frame.row_edges[step];
    const size_t end = frame.row_edges[step + 1];
    double sum = 0;
    double counted = 0;
    for (size_t row = begin; row < end; ++row) {
      if (is_missing(rows[row])) continue;
      sum += rows[row];
      ++counted;
    }
    double wanted =
        view == View::kLevel || is_signal_view(view) ? 1 : static_cast<double>(end - begin);
    if (view == View::kSampleCount) wanted *= live::kSamplesInGroup;  // The rows are its shares.
    out[step] += counted == 0 ? kMissing : sum * (wanted / counted);
  }
}

const std::vector<double>& view_named(const SignalViews& views, View view) {
  if (view == View::kSmallValue) return views.small_value;
  return view == View::kStep ? views.step : views.recurrence;
}

double counted_share(std::span<const double> values) {
  if (values.empty()) return 1;
  return 1 - static_cast<double>(std::ranges::count_if(values, is_missing)) / values.size();
}

double amount(const SampleLog& log, const Sample& sample, View view) {
  if (view == View::kSampleCount) return 1;
  if (view != View::kUserCount) return sample.weight;
  const Site* site = log.site_of(sample);
  if (site == nullptr) return kMissing;
  return site->in_kernel ? 0 : sample.weight;
}

}  // namespace

double typical_row_s(const Recording& recording) {
  std::vector<double> spans;
  double previous_s = recording.start_s();
  for (const double end_s : recording.end_s()) {
    spans.push_back(end_s - previous_s);
    previous_s = end_s;
  }
  return median(std::move(spans));
}

void Framer::bind(const Recording& recording) {
  const std::vector<Channel>& channels = recording.channels();
  const auto alike = [](const Channel& a, const Channel& b) {
    return a.name == b.name && a.kind == b.kind;
  };
  if (bound_ &&
      (&bound_->channels() == &channels || std::ranges::equal(bound_->channels(), channels, alike)))
    return;
  bound_ = recording;
  std::unordered_map<std::string, size_t> by_name;
  std::unordered_map<std::string, size_t> signals;
  for (size_t i = 0; i < channels.size(); ++i) {
    (channels[i].kind == ChannelKind::kSignal ? signals : by_name)
        .emplace(lower_case(channels[i].name), i);
  }
  for (size_t i = 0; i < channels.size(); ++i) {
    if (recording.signal(i) == nullptr) continue;
    for (const std::string& alias : recording.signal(i)->aliases)
      signals.emplace(lower_case(alias), i);
  }

  sources_.clear();
  reads_signals_ = false;
  for (const Input& input : inputs_) {
    const std::string name = lower_case(input.channel);
    const auto whole = by_name.find(name);
    const auto user = by_name.find(name + ":u");
    const auto kernel = by_name.find(name + ":k");
    const bool has_whole = whole != by_name.end();
    const bool is_sampled = has_whole && channels[whole->second].kind == ChannelKind::kSampled;
    const bool takes_rows =
        input.view == View::kCount || input.view == View::kLevel ||
        (input.view == View::kSampleCount && grid_.kind == Grid::Kind::kSampleGroups);

    std::vector<size_t>& source = sources_.emplace_back();
    if (is_signal_view(input.view)) {
      if (const auto signal = signals.find(name); signal != signals.end())
        source = {signal->second};
      reads_signals_ |= !signals.empty();
    } else if (is_sampled || (has_whole && takes_rows)) {
      source = {whole->second};
    } else if (input.view == View::kUserCount && user != by_name.end()) {
      source = {user->second};
    } else if (input.view == View::kCount && user != by_name.end() && kernel != by_name.end()) {
      source = {user->second, kernel->second};
    }
  }
}

void Framer::fill_from_signals(const Recording& recording, Frame& frame) const {
  std::map<size_t, std::vector<size_t>> readers;
  for (size_t input = 0; input < inputs_.size(); ++input) {
    if (is_signal_view(inputs_[input].view) && !sources_[input].empty()) {
      readers[sources_[input][0]].push_back(input);
    }
  }
  SignalViewer viewer(recording);
  std::vector<double> marks;
  for (const auto& [channel, inputs] : readers) {
    const SignalViews& views = viewer.view(*recording.signal(channel));
    const double coverage = counted_share(views.step);
    for (const size_t input : inputs) {
      const View view = inputs_[input].view;
      if (view == View::kMotif) marks = motif_view(views, inputs_[input].motifs);
      const std::vector<double>& rows = view == View::kMotif ? marks : view_named(views, view);
      if (frame.steps == rows.size()) {
        std::ranges::copy(rows, frame.input(input).begin());
      } else {
        add_rows(rows, view, frame, frame.input(input));
      }
      frame.coverage[input] = coverage;
    }
  }
}

void Framer::fill_from_samples(const Recording& recording, Frame& frame) const {
  const SampleLog& log = recording.log();
  if (log.samples.empty()) return;
  std::vector<std::vector<size_t>> readers(recording.channels().size());
  for (size_t input = 0; input < inputs_.size(); ++input) {
    for (const size_t channel : sources_[input]) readers[channel].push_back(input);
  }
  size_t step = 0;
  for (const Sample& sample : log.samples) {
    while (step + 1 < frame.steps && !frame.edges_s.empty() &&
           sample.time_s >= frame.edges_s[step + 1]) {
      ++step;
    }
    if (sample.channel == kNoIndex) continue;
    for (const size_t input : readers[sample.channel]) {
      frame.input(input)[step] += amount(log, sample, inputs_[input].view);
    }
  }
}

Frame Framer::frame(const Recording& recording) {
  bind(recording);
  Frame frame;
  frame.duration_s = recording.duration_s();
  if (reads_signals_) {
    lay_out_cycles(recording, grid_, inputs_.size(), frame);
  } else if (recording.row_count() > 0 && recording.trace() == nullptr) {
    lay_out_rows(recording, grid_, frame);
  } else {
    lay_out_time(recording, grid_, frame);
  }
  frame.values.resize(inputs_.size() * frame.steps);
  for (size_t input = 0; input < inputs_.size(); ++input) {
    if (sources_[input].empty()) std::ranges::fill(frame.input(input), kMissing);
    for (const size_t channel : sources_[input]) {
      const std::span<const double> rows = recording.values(channel);
      if (!rows.empty()) add_rows(rows, inputs_[input].view, frame, frame.input(input));
    }
  }
  fill_from_samples(recording, frame);
  for (size_t input = 0; input < inputs_.size(); ++input) {
    double coverage = counted_share(frame.input(input));
    for (const size_t channel : sources_[input]) {
      coverage = std::min(coverage, counted_share(recording.values(channel)));
    }
    frame.coverage.push_back(coverage);
  }
  if (reads_signals_) fill_from_signals(recording, frame);
  return frame;
}

}  // namespace telltale
