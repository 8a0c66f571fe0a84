#include "learn/candidates.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "learn/recipes.h"
#include "models/tree.h"

namespace telltale {
namespace {

/// Fewer steps than this have no shape to speak of.
constexpr size_t kFewestStepsForShape = 8;
/// Shapes multiply the features by fifteen or so.
constexpr size_t kMostChannelsForShape = 256;

/// Enough samples to notice a loop that takes a tenth of the time.
constexpr size_t kSampleGroupsInWindow = 4;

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
  const std::string length =
      found.timed ? fmt::format("{:g} s", steps * found.step_s)
                  : fmt::format("{} {}", steps, found.sample_groups ? "sample groups" : "rows");
  return {fmt::format("{} over windows of {}", shape ? "shapes" : "levels", length),
          {stepped_grid(found),
           {steps, overlap ? std::max<size_t>(1, steps / 4) : steps},
           shape ? shape_recipe(found, needed, false) : levels_recipe(found, needed)}};
}

/// Empty if there is none.
std::string_view obstacle_to_whole_runs(const Folds& folds, const Survey& found, Traits needed) {
  if (folds.dataset.labels_change()) return "labels change within runs";
  if (folds.cuts_runs) return "a class has only one run";
  if (found.sample_groups) return "timer samples are judged by windows";
  return needed.causal && found.typical_steps > 1 ? "it must work while they run" : "";
}

}  // namespace

std::vector<Candidate> propose_candidates(const Folds& folds, const TrainOptions& options) {
  const Survey found = survey(folds.dataset);
  const Traits needed = find_named(kPurposes, options.purpose, "purpose").needed;
  const bool changing = folds.dataset.labels_change();
  const bool has_steps = found.typical_steps > 1;
  const std::string_view obstacle = obstacle_to_whole_runs(folds, found, needed);
  const bool must_window = !obstacle.empty();
  if (must_window && options.window_steps == 0) {
    throw Error(fmt::format("this model cannot judge whole runs: {}", obstacle),
                "leave out --window");
  }

  std::vector<Candidate> candidates;
  if (found.sample_groups) {
    candidates.push_back(
        windowed(found, options.window_steps.value_or(kSampleGroupsInWindow), true, needed));
  } else if (options.window_steps > 0) {
    candidates.push_back(windowed(found, *options.window_steps, changing, needed));
  } else if (!options.window_steps && (has_steps || must_window)) {
    for (const size_t steps : {1, 4, 16, 64}) {
      // A run should hold several windows, or there is nothing to add up.
      if (steps > 1 && 3 * steps > found.typical_steps) break;
      candidates.push_back(windowed(found, steps, changing, needed));
    }
  }
  if (!must_window && options.window_steps.value_or(0) == 0) {
    candidates.push_back({"amounts over the whole run", {{}, {}, amounts_recipe(found, needed)}});
    if (has_shape(found, found.typical_steps)) {
      candidates.push_back({"shapes over the whole run",
                            {stepped_grid(found), {}, shape_recipe(found, needed, true)}});
    }
  }
  for (const Candidate& candidate : candidates) {
    if (candidate.plan.graph.outputs().size() <= kMaxFeatures) continue;
    throw Error(fmt::format("{} channels give more than the limit of {} features",
                            found.channels.size(), kMaxFeatures));
  }
  return candidates;
}

}  // namespace telltale
