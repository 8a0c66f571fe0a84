#include "learn/candidates.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/names.h"
#include "learn/kinds.h"
#include "learn/motif_screen.h"
#include "learn/recipes.h"
#include "models/tree.h"
#include "recording/event_names.h"

namespace telltale {
namespace {

/// Fewer steps than this have no shape to speak of.
constexpr size_t kFewestStepsForShape = 8;
/// Shapes multiply the features by fifteen or so.
constexpr size_t kMostChannelsForShape = 256;

/// Enough samples to notice a loop that takes a tenth of the time.
constexpr size_t kSampleGroupsInWindow = 4;

/// Without labels no window can be shown best. One this long averages out the noise of single
/// steps.
constexpr size_t kStepsInWindowOfNormal = 32;
/// Fewer whole runs than this say too little of what is normal.
constexpr size_t kFewestRunsOfNormal = 30;

Grid stepped_grid(const Survey& found) {
  if (found.sample_groups) return {Grid::Kind::kSampleGroups};
  return found.timed ? Grid{Grid::Kind::kTime, found.step_s} : Grid{Grid::Kind::kRows};
}

/// Between samples nothing seems to happen, so their shape would show the sample rate.
bool has_shape(const Survey& found, size_t steps) {
  return steps >= kFewestStepsForShape && found.channels.size() <= kMostChannelsForShape &&
         std::ranges::none_of(found.channels, &ChannelSurvey::is_sampled);
}

Candidate windowed(const Survey& found, size_t steps, bool overlap, Traits needed) {
  const bool shape = has_shape(found, steps);
  FeaturePlan plan{stepped_grid(found),
                   {steps, overlap ? std::max<size_t>(1, steps / 4) : steps},
                   shape ? shape_recipe(found, needed, false) : levels_recipe(found, needed)};
  return {(shape ? "shapes " : "levels ") + extent_of(plan), std::move(plan)};
}

/// Hundreds of ratios serve the kinds that `train` tries by itself, and mostly slow the others.
bool can_use_many_ratios(const TrainOptions& options) {
  if (options.benign_only || options.is_for_export()) return false;
  return options.kind.empty() || std::ranges::any_of(kinds(), [&](const Kind& kind) {
           return kind.automatic && equal_ignoring_case(kind.name, options.kind);
         });
}

/// Empty if there is none.
std::string_view obstacle_to_whole_runs(const Folds& folds, const Survey& found, Traits needed) {
  if (folds.dataset.labels_change()) return "labels change within runs";
  if (folds.cuts_runs) return "a class has only one run";
  if (found.sample_groups) return "timer samples are judged by windows";
  return needed.causal && found.typical_steps > 1 ? "it must work while they run" : "";
}

/// Each window length that validation should try.
std::vector<size_t> window_lengths(const Survey& found, const TrainOptions& options) {
  // A run should hold several windows, or there is nothing to add up.
  const size_t longest = std::max<size_t>(1, found.typical_steps / 3);
  if (options.window_steps) return {*options.window_steps};
  if (found.sample_groups) return {kSampleGroupsInWindow};
  if (options.benign_only) return {std::min(longest, kStepsInWindowOfNormal)};
  std::vector<size_t> lengths{1, 4, 16, 64};
  std::erase_if(lengths, [&](size_t steps) { return steps > longest; });
  return lengths;
}

/// A model of whole sequences says when by itself, so it needs windows only where it must.
std::vector<Candidate> sequence_candidates(const Survey& found, bool whole,
                                           const TrainOptions& options, Traits needed) {
  constexpr size_t kStepsInWindow = 32;
  constexpr size_t kStepsMerged = 8;
  const Graph graph = levels_recipe(found, needed);
  const std::string unit = found.traces ? "cycles" : "steps";
  if (!whole) {
    const size_t steps = options.window_steps.value_or(0) > 0 || found.sample_groups
                             ? window_lengths(found, options)[0]
                             : std::clamp<size_t>(found.typical_steps / 3, 1, kStepsInWindow);
    return {{fmt::format("sequences of {} {}", steps, unit),
             {stepped_grid(found), {steps, std::max<size_t>(1, steps / 4), true}, graph}}};
  }
  std::vector<Candidate> candidates{{fmt::format("the whole run's sequence of {}", unit),
                                     {stepped_grid(found), {.sequences = true}, graph}}};
  // Sparse samples leave most fine steps empty.
  if (found.timed && std::ranges::any_of(found.channels, &ChannelSurvey::is_sampled)) {
    candidates.push_back(candidates[0]);
    candidates[1].description = "the whole run's sequence of long steps";
    candidates[1].plan.grid.step_s *= kStepsMerged;
  }
  return candidates;
}

}  // namespace

std::string extent_of(const FeaturePlan& plan) {
  const size_t steps = plan.windowing.steps;
  if (plan.windowing.whole_run()) return "over the whole run";
  if (plan.windowing.sequences) return fmt::format("in sequences of {} steps", steps);
  if (plan.grid.kind == Grid::Kind::kTime)
    return fmt::format("over windows of {:g} s", steps * plan.grid.step_s);
  return fmt::format("over windows of {} {}{}", steps,
                     plan.grid.kind == Grid::Kind::kSampleGroups ? "sample group" : "row",
                     steps == 1 ? "" : "s");
}

Survey survey_events(const Dataset& dataset, const std::vector<std::string>& events) {
  Survey found = survey(dataset);
  if (events.empty()) return found;
  std::set<std::string> wanted;
  for (const std::string& event : events) {
    wanted.insert(find_named(found.channels, canonical_event(event), "or uncounted event").name);
  }
  std::erase_if(found.channels,
                [&](const auto& channel) { return !wanted.contains(channel.name); });
  for (ChannelSurvey& channel : found.channels) {
    // Unless it is sampled, the user-mode part takes a counter of its own.
    channel.has_user_part &= channel.is_sampled || wanted.contains(channel.name + ":u");
  }
  return found;
}

const Candidate& plainest(const std::vector<Candidate>& candidates) {
  const auto whole = std::ranges::find_if(candidates, &Candidate::judges_whole_runs);
  return whole != candidates.end() ? *whole
                                   : candidates[std::min<size_t>(1, candidates.size() - 1)];
}

std::vector<Candidate> propose_candidates(const Folds& folds, const TrainOptions& options,
                                          bool sequences) {
  Survey found = survey_events(folds.dataset, options.events);
  Traits needed = find_named(kPurposes, options.purpose, "purpose").needed;
  needed.monotone = options.monotonic;
  const bool overlap = folds.dataset.labels_change() || found.sample_groups || options.benign_only;
  const bool has_steps = found.typical_steps > 1;
  const std::string_view obstacle = obstacle_to_whole_runs(folds, found, needed);
  const bool must_window = !obstacle.empty();
  if (must_window && options.window_steps == 0) {
    throw Error(fmt::format("this model cannot judge whole runs: {}", obstacle),
                "leave out --window");
  }

  // Where labels change, they say themselves which cycles tell.
  if (found.traces && !options.benign_only && !must_window && !needed.causal && !needed.monotone)
    screen_motifs(folds, found);

  if (found.traces && needed.exact) {
    throw Error("only a model of counters can be exported, and these are traces",
                "leave out --for export, or use --mode counters");
  }

  std::vector<Candidate> candidates;
  bool whole = !must_window && options.window_steps.value_or(0) == 0;
  bool windows = options.window_steps ? *options.window_steps > 0 : has_steps || must_window;
  if (options.benign_only && whole && windows) {
    whole = folds.dataset.runs.size() >= kFewestRunsOfNormal;
    windows = !whole;
  }
  if (sequences) {
    candidates = sequence_candidates(found, whole && !needed.exact, options, needed);
    whole = windows = false;
  }
  if (windows) {
    for (const size_t steps : window_lengths(found, options)) {
      candidates.push_back(windowed(found, steps, overlap, needed));
    }
  }
  if (whole) {
    candidates.push_back({"amounts over the whole run",
                          {{}, {}, amounts_recipe(found, needed, can_use_many_ratios(options))}});
    if (has_shape(found, found.typical_steps) && !options.benign_only) {
      candidates.push_back({"shapes over the whole run",
                            {stepped_grid(found), {}, shape_recipe(found, needed, true)}});
    }
  }
  const bool whole_runs = !candidates.empty() && candidates.back().judges_whole_runs();
  if (Graph motifs = motifs_recipe(found);
      !motifs.outputs().empty() && !(sequences && whole_runs)) {
    // Among hundreds of features, most learners would hardly notice this one. A network does, but
    // on windows, most of which their run's label wrongs, it fits the others' noise as well.
    Candidate alone{whole_runs ? "motifs over the whole run" : "motifs over windows",
                    {stepped_grid(found), candidates.back().plan.windowing, std::move(motifs)}};
    candidates.insert(sequences ? candidates.begin() : candidates.end(), std::move(alone));
  }
  for (const Candidate& candidate : candidates) {
    if (candidate.plan.graph.outputs().size() <= kMaxFeatures) continue;
    throw Error(fmt::format("{} channels give more than the limit of {} features",
                            found.channels.size(), kMaxFeatures));
  }
  return candidates;
}

}  // namespace telltale
