#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/statistics.h"
#include "learn/monitor/clusters.h"
#include "learn/monitor/graphs.h"
#include "learn/monitor/scorers.h"
#include "learn/monitor/visits.h"
#include "models/monitor/state_scorer.h"

namespace telltale {
namespace {

/// The channels that every run has in nearly every row.
FramePlan plan_rows(const Corpus& corpus) {
  constexpr double kSmallShare = 0.1;
  FramePlan plan{.kind = FramePlan::Kind::kRows};
  for (const Channel& channel : corpus.takes[0].run->rows->channels()) {
    std::vector<double> sizes;
    bool is_whole = true;
    for (const Take& take : corpus.takes) {
      const Recording& rows = *take.run->rows;
      const size_t before = sizes.size();
      if (const std::optional<size_t> index = rows.find_channel(channel.name)) {
        for (const double rate : channel_rates(rows, *index)) {
          if (std::isfinite(rate)) sizes.push_back(std::abs(rate));
        }
      }
      is_whole &= 10 * (sizes.size() - before) >= 9 * rows.row_count();
    }
    if (!is_whole) continue;
    plan.channels.push_back(channel.name);
    plan.small_rates.push_back(std::max(kSmallShare * quantile(sizes, 0.99), 1e-12));
    if (channel.kind == ChannelKind::kCount) {
      // A few events more or less in a row mean nothing.
      constexpr double kFewEvents = 8;
      const Recording& first = *corpus.takes[0].run->rows;
      const double row_s = first.columns().rows_are_sample_groups
                               ? 1
                               : corpus.takes[0].duration_s / first.row_count();
      plan.small_rates.back() = std::max(plan.small_rates.back(), kFewEvents / row_s);
    }
  }
  if (plan.channels.empty())
    throw Error("no event was counted throughout every run", "record them all alike");
  return plan;
}

FramePlan plan_levels(const Corpus& corpus, bool has_visits, const MonitorOptions& options) {
  constexpr double kFramesInRun = 16384;
  constexpr double kFramesInVisit = 12;
  const Take& first = corpus.takes[0];
  const double frame_s =
      has_visits ? corpus.shortest_visit_s() / kFramesInVisit : first.duration_s / kFramesInRun;
  const double samples = std::clamp(frame_s * first.info.sample_rate_hz, 32.0, 65536.0);
  const size_t window = options.window.value_or(std::bit_floor(static_cast<size_t>(samples)));
  return {FramePlan::Kind::kLevels,
          first.info.sample_rate_hz,
          first.info.is_complex,
          {window},
          options.hop.value_or(window)};
}

/// For each value, the least difference that could mean anything: its noise from one frame to the
/// next, and a part of its whole range.
std::vector<float> units_of(const Corpus& corpus, const FramePlan& plan) {
  constexpr double kPartsOfRange = 24;
  std::vector<float> units;
  for (size_t i = 0; i < plan.value_count(); ++i) {
    std::vector<double> values;
    std::vector<double> steps;
    for (const Take& take : corpus.takes) {
      for (const SignalFrame& frame : take.frames) {
        if (frame.is_blind) continue;
        if (!values.empty()) steps.push_back(std::abs(frame.values[i] - values.back()));
        values.push_back(frame.values[i]);
      }
    }
    const bool is_logarithm = plan.kind == FramePlan::Kind::kRows || i > 0;
    const double range = quantile(values, 0.98) - quantile(values, 0.02);
    units.push_back(static_cast<float>(std::max(
        {is_logarithm ? 0.15 : 1e-30, quantile(steps, 0.8) / 1.8, range / kPartsOfRange})));
  }
  return units;
}

void discover_phases(Corpus& corpus, size_t program, const std::vector<float>& units) {
  constexpr double kLeastRadius = 3;
  std::vector<Take*> takes;
  std::vector<Matrix> points;
  std::vector<double> steps{0};
  for (Take& take : corpus.takes) {
    if (take.program != program) continue;
    takes.push_back(&take);
    Matrix& scaled = points.emplace_back(units.size(), take.frames.size());
    for (size_t row = 0; row < scaled.rows(); ++row) {
      for (size_t i = 0; i < units.size(); ++i)
        scaled.row(row)[i] =
            take.frames[row].is_blind ? NAN : take.frames[row].values[i] / units[i];
      if (row > 0) steps.push_back(distance_between(scaled.row(row - 1), scaled.row(row)));
    }
  }
  discover_states(takes, points, static_cast<float>(kLeastRadius + median(steps)), false);
}

Profile profile_of(const std::vector<const SignalFrame*>& frames, const std::vector<float>& units) {
  Profile profile;
  for (size_t i = 0; i < units.size(); ++i) {
    std::vector<double> values;
    values.reserve(frames.size());
    for (const SignalFrame* frame : frames) values.push_back(frame->values[i]);
    const double spread = (quantile(values, 0.9) - quantile(values, 0.1)) / 2.56;  // As a normal's.
    profile.centre.push_back(static_cast<float>(median(values)));
    profile.spread.push_back(std::max(units[i], static_cast<float>(spread)));
  }
  return profile;
}

/// Starting up is rough and varied, so its states would excuse much that is foreign if they could
/// come at any time. Infinite for a state that was also seen later.
double startup_limit_s(const Corpus& corpus, size_t program, size_t state) {
  constexpr double kOpeningShare = 0.05;
  double latest_s = 0;
  for (const Take& take : corpus.takes) {
    for (const Visit& visit : take.visits) {
      if (take.program != program || visit.state != state) continue;
      if (visit.end_s > kOpeningShare * take.duration_s) return HUGE_VAL;
      latest_s = std::max(latest_s, visit.end_s);
    }
  }
  return 4 * latest_s;
}

/// Time that annotations leave out needs a state too, or it would look foreign.
void annotate_idle_time(Take& take, double long_gap_s) {
  double from_s = 0;
  take.visits.push_back({0, take.duration_s, take.duration_s});
  for (const Visit& visit : take.visits) {
    if (visit.begin_s - from_s > long_gap_s)
      take.info.annotations.push_back({"idle", from_s, visit.begin_s});
    from_s = visit.end_s;
  }
}

}  // namespace

Monitor learn_profiles(Corpus& corpus, const std::vector<bool>& to_discover,
                       const MonitorOptions& options) {
  constexpr double kLeastReach = 5;
  read_visits(corpus);
  for (Take& take : corpus.takes) {
    if (!to_discover[take.program]) annotate_idle_time(take, corpus.long_gap_s);
  }
  Monitor monitor{corpus.has_rows()
                      ? plan_rows(corpus)
                      : plan_levels(corpus, std::ranges::count(to_discover, true) == 0, options)};
  cut_frames(corpus, monitor.plan);
  std::vector<double> lengths;
  for (const Take& take : corpus.takes) {
    for (const SignalFrame& frame : take.frames) lengths.push_back(frame.end_s - frame.begin_s);
  }
  monitor.frame_s = median(lengths);
  const std::vector<float> units = units_of(corpus, monitor.plan);
  for (size_t program = 0; program < to_discover.size(); ++program) {
    if (to_discover[program]) discover_phases(corpus, program, units);
  }
  read_visits(corpus);
  corpus.long_gap_s = HUGE_VAL;  // Idle time is a state here.
  label_frames(corpus, 0);

  std::vector<double> distances;
  for (size_t program = 0; program < to_discover.size(); ++program) {
    MonitoredProgram& learnt =
        monitor.programs.emplace_back(MonitoredProgram{graph_of(corpus, program, monitor.frame_s)});
    if (to_discover[program]) open_unsettled(corpus, program, learnt.graph);
    std::vector<std::vector<const SignalFrame*>> frames(learnt.graph.states.size());
    for (const Take& take : corpus.takes) {
      for (size_t i = 0; take.program == program && i < take.frames.size(); ++i) {
        if (take.states[i] >= 0) frames[take.states[i]].push_back(&take.frames[i]);
      }
    }
    if (frames.empty() ||
        std::ranges::any_of(frames, [](const auto& of_state) { return of_state.empty(); })) {
      throw Error(fmt::format("{}: {}", learnt.graph.program,
                              frames.empty() ? "no phase lasts for several frames"
                                             : "a state is briefer than a frame"),
                  "measure for longer, or at a higher rate");
    }
    for (size_t state = 0; state < frames.size(); ++state) {
      learnt.graph.states[state].possible_above = -1;
      learnt.profiles.push_back(profile_of(frames[state], units));
      learnt.profiles.back().until_s = startup_limit_s(corpus, program, state);
      for (const SignalFrame* frame : frames[state])
        distances.push_back(distance_to(learnt.profiles.back(), frame->values));
    }
  }
  monitor.reach = static_cast<float>(
      std::max(kLeastReach, 1.5 * quantile(distances, corpus.has_rows() ? 0.9 : 0.98)));
  return monitor;
}

}  // namespace telltale
