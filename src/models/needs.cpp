#include "models/needs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "recording/trace.h"

namespace telltale {
namespace {

// How far a recording may fall short of the poorest one in training.
constexpr double kCoverageSlack = 0.8;
constexpr double kLengthSlack = 0.5;
constexpr double kStepSlack = 1.5;

constexpr size_t kEventsNamed = 8;

bool has_periods(const Recording& recording) {
  return recording.log().samples.empty() ||
         std::ranges::count(recording.channels(), "samples", &Channel::unit) == 0;
}

double share_outside_gaps(const Recording& recording) {
  const size_t first = recording.first_row();
  double lost_s = 0;
  size_t latest = first;
  for (const TraceGap& gap : recording.trace()->gaps) {
    if (gap.row <= latest || gap.row > first + recording.row_count()) continue;
    latest = gap.row;
    lost_s += recording.time_at_s(gap.row - first) - recording.time_at_s(gap.row - first - 1);
  }
  const double whole_s = recording.time_at_s(recording.row_count()) - recording.time_at_s(0);
  return lost_s > 0 ? 1 - lost_s / whole_s : 1;
}

double time_coverage_of(const Recording& recording, const Frame& frame) {
  if (frame.of_cycles) return share_outside_gaps(recording);
  if (recording.end_s().empty() || recording.columns().rows_are_sample_groups) return 1;
  const double longest_s = Spacing::kRowsInHole * typical_row_s(recording);
  double holes_s = 0;
  double previous_s = recording.start_s();
  for (const double end_s : recording.end_s()) {
    if (end_s - previous_s > longest_s) holes_s += end_s - previous_s;
    previous_s = end_s;
  }
  return holes_s > 0 ? 1 - holes_s / recording.duration_s() : 1;
}

std::string hint_for(const std::vector<Input>& lacking) {
  if (is_signal_view(lacking[0].view)) {
    return "this model judges traces: trace those signals, under the names that it was trained on";
  }
  if (lacking[0].channel.starts_with("code.")) {
    return "this model judges what 'telltale record' records; for other data, train one and name "
           "it with -m";
  }
  return "record those events, or train a model on the events that you have";
}

Blindness lack_of_inputs(const std::vector<Input>& lacking, const Recording& recording) {
  std::vector<std::string> names;
  std::string hint = hint_for(lacking);
  for (const Input& input : lacking) {
    const auto channel = recording.find_channel(input.channel);
    const bool counted = channel && !is_missing(recording.total(*channel));
    std::string name = input.channel;
    if (counted) {
      name += input.view == View::kUserCount ? " (its user-mode part)" : " (as samples)";
    } else if (channel && !recording.channels()[*channel].why_missing.empty()) {
      name += fmt::format(" ({})", recording.channels()[*channel].why_missing);
    } else if (recording.find_channel(input.channel + ":u")) {
      hint = "this recording counts user mode only: record with privileges, or train on its like";
    }
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  }
  return {fmt::format("the recording lacks {} that the model needs: {}",
                      is_signal_view(lacking[0].view) ? "signals" : "events",
                      some_of(names, kEventsNamed)),
          hint};
}

bool needs_times(const FeaturePlan& plan) {
  return plan.grid.kind == Grid::Kind::kTime ||
         std::ranges::any_of(plan.graph.nodes(), [](const Node& node) {
           return node.op == Op::kRate || node.op == Op::kDuration;
         });
}

std::optional<Blindness> lack_of_time(const FeaturePlan& plan, const Recording& recording,
                                      const Spacing* spacing) {
  if (plan.grid.kind == Grid::Kind::kSampleGroups && !recording.columns().rows_are_sample_groups) {
    return Blindness{"the model needs the timer samples of a process",
                     "record with: telltale record"};
  }
  const double step_s = plan.grid.step_s;
  const std::string hint =
      step_s > 0
          ? fmt::format("record at least every {0:g} ms, as with perf stat -I {0:g}", step_s * 1e3)
          : "give the table a time column, in seconds";
  if (needs_times(plan) && is_missing(recording.duration_s())) {
    return Blindness{"the recording has no times, and the model needs them", hint};
  }
  if (step_s <= 0) return std::nullopt;
  const double row_s = spacing ? spacing->typical_row_s : typical_row_s(recording);
  if (row_s > kStepSlack * step_s) {
    return Blindness{fmt::format("the recording has a sample every {:.3g} s, and the model needs "
                                 "one every {:.3g} s",
                                 row_s, step_s),
                     hint};
  }
  return std::nullopt;
}

}  // namespace

Needs Needs::of(const Recording& recording, const Frame& frame) {
  Needs needs{.coverage = frame.coverage};
  needs.fewest_inputs = frame.coverage.size() - std::ranges::count(frame.coverage, 0);
  needs.shortest_s = is_missing(frame.duration_s) ? 0 : frame.duration_s;
  needs.fewest_rows = recording.row_count();
  needs.time_coverage = time_coverage_of(recording, frame);
  needs.active =
      std::ranges::any_of(frame.values, [](double value) { return std::abs(value) > 0; });
  needs.periods = frame.of_cycles || has_periods(recording);
  return needs;
}

void Needs::lower_to(const Needs& other) {
  for (size_t i = 0; i < coverage.size(); ++i)
    coverage[i] = std::min(coverage[i], other.coverage[i]);
  fewest_inputs = std::min(fewest_inputs, other.fewest_inputs);
  shortest_s = std::min(shortest_s, other.shortest_s);
  fewest_rows = std::min(fewest_rows, other.fewest_rows);
  time_coverage = std::min(time_coverage, other.time_coverage);
  active = active && other.active;
  periods = periods && other.periods;
}

std::optional<Blindness> Needs::lacks(const FeaturePlan& plan, const Recording& recording,
                                      const Frame& frame, const Spacing* spacing) const {
  const Needs has = of(recording, frame);
  const bool too_few = has.fewest_inputs < std::max<size_t>(fewest_inputs, 1);
  for (const bool with_optional : {false, too_few}) {
    std::vector<Input> lacking;
    for (size_t i = 0; i < coverage.size(); ++i) {
      const bool wanted = with_optional || coverage[i] > 0;
      if (wanted && has.coverage[i] == 0) lacking.push_back(plan.graph.inputs()[i]);
    }
    if (!lacking.empty()) return lack_of_inputs(lacking, recording);
  }
  if (periods && !has.periods) {
    return Blindness{"the samples have no periods, so the events cannot be counted",
                     "print them with perf script -F +period"};
  }
  if (auto lack = lack_of_time(plan, recording, spacing)) return lack;
  if (!plan.windowing.whole_run()) return std::nullopt;

  if (active && !has.active) {
    return Blindness{"every event that the model needs reads zero", "check that the counters work"};
  }
  const std::string hint = "record for longer, or train with --for live to judge by windows";
  if (frame.duration_s < kLengthSlack * shortest_s) {
    return Blindness{
        fmt::format("the run lasts {:.3g} s, and the model knows runs of {:.3g} s or more",
                    frame.duration_s, shortest_s),
        hint};
  }
  if (is_missing(frame.duration_s) && has.fewest_rows < kLengthSlack * fewest_rows) {
    return Blindness{fmt::format("the run has {} samples, and the model knows runs of {} or more",
                                 has.fewest_rows, fewest_rows),
                     hint};
  }
  return std::nullopt;
}

std::optional<Blindness> Needs::gaps(const FeaturePlan& plan, const Recording& recording,
                                     const Frame& frame, const Spacing* spacing) const {
  if (const std::string& cut = recording.columns().cut_short; !cut.empty()) {
    return Blindness::of_cut(cut);
  }
  if (const double has = spacing ? spacing->time_coverage : time_coverage_of(recording, frame);
      has < kCoverageSlack * time_coverage) {
    return Blindness{fmt::format("the samples cover only {:.0f}% of the run's time", 100 * has),
                     frame.of_cycles ? "trace less at once, so that the buffer does not overflow"
                                     : "give each unbroken stretch its own run name"};
  }
  for (size_t i = 0; i < coverage.size(); ++i) {
    const double has = frame.coverage[i];
    if (has >= kCoverageSlack * coverage[i]) continue;
    if (frame.of_cycles) {
      return Blindness{fmt::format("{} has a value in only {:.0f}% of the cycles",
                                   plan.graph.inputs()[i].channel, 100 * has),
                       "X and Z are missing values: start the trace after the reset"};
    }
    return Blindness{fmt::format("{} was counted for only {:.0f}% of the run",
                                 plan.graph.inputs()[i].channel, 100 * has),
                     "count fewer events at once, so that each gets a counter"};
  }
  return std::nullopt;
}

bool Needs::sees(const Frame& frame, Window window) const {
  bool any = false;
  for (size_t i = 0; i < coverage.size(); ++i) {
    const bool counted =
        !std::ranges::all_of(frame.input(i).subspan(window.begin, window.size()), is_missing);
    if (!counted && coverage[i] == 1) return false;
    any = any || counted;
  }
  return any;
}

}  // namespace telltale
