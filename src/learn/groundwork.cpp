#include "learn/groundwork.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "learn/counters.h"
#include "learn/dilute.h"
#include "learn/monotone/kinds.h"
#include "learn/recipes.h"
#include "learn/shortlist.h"

namespace telltale {
namespace {

void admit(Finalist next, std::vector<Finalist>& finalists) {
  const auto takes_place = [&](size_t place) {
    return place == finalists.size() || next.displaces(next.scouted->fitness, finalists[place],
                                                       finalists[place].scouted->fitness);
  };
  if (takes_place(0)) {
    finalists.clear();
  } else if (next.judges_whole_runs() && !finalists[0].judges_whole_runs() && takes_place(1)) {
    finalists.resize(1);
  } else {
    return;
  }
  finalists.push_back(std::move(next));
}

void extract(Finalist& finalist, const Dataset& dataset, const TrainOptions& options) {
  finalist.runs = extract_windows(dataset, finalist.candidate.plan);
  hide_channels(finalist.runs, finalist.candidate.plan.graph, options.not_evidence);
}

/// On many runs, a kind that tries every cut gets no more features than it would have had without
/// their ratios. A sample shows which are best.
void shorten_for_kind(Finalist& finalist, const Dataset& dataset, const TrainOptions& options) {
  constexpr size_t kManyRuns = 20'000;
  constexpr size_t kRunsOfSample = 2'000;  // In each class.
  constexpr size_t kFewestFeatures = 16;
  Graph& graph = finalist.candidate.plan.graph;
  const size_t count = std::max(kFewestFeatures, graph.inputs().size());
  const bool is_slow = std::ranges::any_of(kinds(), [&](const Kind& kind) {
    return kind.tries_every_cut && equal_ignoring_case(kind.name, options.kind);
  });
  if (!is_slow || dataset.runs.size() < kManyRuns || graph.outputs().size() <= count) return;
  extract(finalist, dataset.sample(kRunsOfSample), options);
  const Examples sample = gather_examples(
      finalist.runs, kRunsOfSample, [](size_t, Label label) { return label != kBenignLabel; });
  graph = graph.keep(shortlist_features(sample, count, options.seed));
}

/// The first finalist's windows, with only each event's total; none if that leaves nothing.
std::optional<Finalist> with_totals(const Groundwork& ground, const TrainOptions& options,
                                    Traits needed, bool as_logs) {
  const FeaturePlan& plan = ground.finalists[0].candidate.plan;
  const Dataset& dataset = ground.folds.dataset;
  Graph graph = totals_recipe(survey_events(dataset, options.events), needed, as_logs);
  if (graph.outputs().empty()) return std::nullopt;
  Finalist plain{
      {(as_logs ? "logarithms " : "bare counts ") + extent_of(plan),
       {plan.windowing.whole_run() ? Grid() : plan.grid, plan.windowing, std::move(graph)}}};
  extract(plain, dataset, options);
  return plain;
}

void add_bare_counts(const TrainOptions& options, Groundwork& ground) {
  constexpr size_t kMostRuns = 50'000;  // On more, a second extraction costs as much as a fit.
  if (!ground.finalists[0].judges_whole_runs() || ground.folds.dataset.runs.size() > kMostRuns)
    return;
  if (auto bare = with_totals(ground, options, {.monotone = true}, false)) {
    bare->only_if_asked = true;
    ground.finalists.push_back(std::move(*bare));
  }
}

/// The cheapest features come first, so that dearer ones have to earn their place.
void add_cheap_features(const TrainOptions& options, bool sequences, Groundwork& ground) {
  const Traits needed{.causal = true, .monotone = options.monotonic, .exact = true};
  std::vector<Finalist> cheap;
  for (const bool as_logs : {false, true}) {
    if (sequences && !as_logs) continue;  // A network learns little from bare counts, and slowly.
    if (auto plain = with_totals(ground, options, needed, as_logs))
      cheap.push_back(std::move(*plain));
  }
  ground.finalists.insert(ground.finalists.begin(), std::make_move_iterator(cheap.begin()),
                          std::make_move_iterator(cheap.end()));
}

/// Events that take turns on a counter get few samples or none in a short run, so their totals
/// tell more of the turns than of the program. They must earn their place, against this candidate.
void add_well_sampled(const Folds& folds, TrainOptions options,
                      std::vector<Candidate>& candidates) {
  const std::vector<LabelledRun>& runs = folds.dataset.runs;
  const auto first_whole = std::ranges::find_if(candidates, &Candidate::judges_whole_runs);
  if (first_whole == candidates.end() || !options.events.empty() || options.benign_only ||
      runs[0].recording.log().samples.empty())
    return;
  const Survey found = survey(folds.dataset);
  for (const ChannelSurvey& channel : found.channels) {
    if (!channel.is_sampled || channel.well_sampled_runs == runs.size())
      options.events.push_back(channel.name);
  }
  if (options.events.empty() || options.events.size() == found.channels.size()) return;
  Candidate narrow = plainest(propose_candidates(folds, options, false));
  narrow.description = "well-sampled " + narrow.description;
  candidates.insert(first_whole, std::move(narrow));
}

/// Added work cannot raise the number of timer samples in a window, so it acts by dilution.
std::vector<std::string> behaviours_to_dilute(const Dataset& dataset, const TrainOptions& options) {
  const bool expects_padding = (options.monotonic || options.harden) &&
                               std::ranges::all_of(dataset.runs, [](const LabelledRun& run) {
                                 return run.recording.columns().rows_are_sample_groups;
                               });
  return options.diluted.empty() && expects_padding ? dataset.behaviours : options.diluted;
}

}  // namespace

Groundwork lay_groundwork(const Dataset& dataset, TrainOptions options, bool sequences) {
  if (!options.benign_only) require_both_classes(dataset, "the data");
  if (options.counters > 0 && options.counters < usable_events(dataset, options).size()) {
    options.events = rank_events(dataset, options, options.counters);
  }
  Groundwork ground{
      .folds = training_folds(options.benign_only ? dataset.benign_part() : dataset, options.seed)};
  const size_t malicious = std::ranges::count_if(dataset.runs, &LabelledRun::has_malicious);
  ground.malicious_runs = options.benign_only ? 0 : malicious;
  ground.benign_runs = options.benign_only
                           ? std::ranges::count_if(dataset.runs, &LabelledRun::has_benign)
                           : dataset.runs.size() - malicious;
  add_diluted_runs(ground.folds, behaviours_to_dilute(dataset, options), options.seed);

  const Kind& scout = (options.monotonic ? monotone_kinds() : kinds())[0];
  std::vector<Candidate> candidates = propose_candidates(ground.folds, options, sequences);
  if (!sequences) add_well_sampled(ground.folds, options, candidates);
  for (Candidate& candidate : candidates) {
    options.progress("training", ground.trials.size(), 2 * candidates.size());
    Finalist next{std::move(candidate)};
    const auto& [features, plan] = next.candidate;
    if (plan.graph.outputs().empty()) {
      throw Error("no feature of this data is one that added work can only raise",
                  "--monotonic needs counts of events, and not levels, shares or signals");
    }
    shorten_for_kind(next, ground.folds.dataset, options);
    extract(next, ground.folds.dataset, options);
    if (sequences) {  // The first kind cannot read them.
      ground.finalists.push_back(std::move(next));
      continue;
    }
    if (candidates.size() > 1) {
      next.scouted =
          validate(scout, scout.settings[0], plan, next.runs, next.runs, ground.folds, options);
      ground.trials.push_back({features, std::string(scout.name), next.scouted->fitness});
    }
    admit(std::move(next), ground.finalists);
  }
  if (options.benign_only) return ground;
  if (options.is_for_export()) {
    add_cheap_features(options, sequences, ground);
  } else if (!sequences && candidates.size() == 1) {
    add_bare_counts(options, ground);
  }
  return ground;
}

}  // namespace telltale
