#include "learn/groundwork.h"

#include <algorithm>

#include "learn/counters.h"
#include "learn/dilute.h"

namespace telltale {
namespace {

void admit(Finalist next, std::vector<Finalist>& finalists) {
  const auto takes_place = [&](size_t place) {
    return place == finalists.size() ||
           next.scouted->fitness.clearly_beats(finalists[place].scouted->fitness);
  };
  const auto is_whole = [](const Finalist& one) {
    return one.candidate.plan.windowing.whole_run();
  };
  if (takes_place(0)) {
    finalists.clear();
  } else if (is_whole(next) && !is_whole(finalists[0]) && takes_place(1)) {
    finalists.resize(1);
  } else {
    return;
  }
  finalists.push_back(std::move(next));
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
  add_diluted_runs(ground.folds, options.diluted, options.seed);

  const Kind& scout = kinds()[0];
  std::vector<Candidate> candidates = propose_candidates(ground.folds, options, sequences);
  for (Candidate& candidate : candidates) {
    options.progress("training", ground.trials.size(), 2 * candidates.size());
    Finalist next{std::move(candidate)};
    const auto& [features, plan] = next.candidate;
    next.runs = extract_windows(ground.folds.dataset, plan);
    hide_channels(next.runs, plan.graph, options.not_evidence);
    if (sequences) {  // The first kind cannot read them.
      ground.finalists.push_back(std::move(next));
      continue;
    }
    if (candidates.size() > 1) {
      next.scouted = validate(scout, scout.settings[0], plan, next.runs, ground.folds, options);
      ground.trials.push_back({features, std::string(scout.name), next.scouted->fitness});
    }
    admit(std::move(next), ground.finalists);
  }
  return ground;
}

}  // namespace telltale
