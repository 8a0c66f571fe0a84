#include "learn/train.h"

#include <algorithm>

#include "base/names.h"
#include "learn/assemble.h"
#include "learn/candidates.h"
#include "learn/dilute.h"
#include "learn/validate.h"

namespace telltale {
namespace {

constexpr size_t kFolds = 4;
/// Holding out one of a handful of programs measures luck, and would choose by it.
constexpr size_t kFewestPrograms = 5;

struct Entrant {
  const Kind* kind;
  double setting;
};

std::vector<Entrant> entrants(const TrainOptions& options) {
  const Kind* asked = options.kind.empty() ? nullptr : &find_named(kinds(), options.kind, "kind");
  std::vector<Entrant> found;
  for (const Kind& kind : kinds()) {
    if (asked != nullptr ? &kind != asked : !kind.automatic) continue;
    for (const double setting : kind.settings) found.push_back({&kind, setting});
  }
  return found;
}

}  // namespace

Training train(const Dataset& dataset, const TrainOptions& options) {
  const std::vector<Entrant> field = entrants(options);
  Folds folds = make_folds(
      dataset, {.folds = kFolds, .fewest_programs = kFewestPrograms, .seed = options.seed});
  add_diluted_runs(folds, options.diluted, options.seed);
  const std::vector<Candidate> candidates = propose_candidates(folds, options);
  const size_t jobs = candidates.size() + field.size();

  std::vector<Trial> trials;
  size_t chosen_trial = 0;
  Validation best;
  const auto wins = [&](const Candidate& candidate, const std::vector<RunWindows>& runs,
                        const Entrant& entrant) {
    const Validation result =
        validate(*entrant.kind, entrant.setting, candidate.plan, runs, folds, options);
    trials.push_back({candidate.description, std::string(entrant.kind->name), result.fitness});
    options.progress("training", trials.size(), jobs);
    if (best.kind != nullptr && !result.fitness.clearly_beats(best.fitness)) return false;
    best = result;
    chosen_trial = trials.size() - 1;
    return true;
  };

  const Candidate* chosen = nullptr;
  std::vector<RunWindows> chosen_runs;
  options.progress("training", 0, jobs);
  for (const Candidate& candidate : candidates) {
    std::vector<RunWindows> runs = extract_windows(folds.dataset, candidate.plan);
    hide_channels(runs, candidate.plan.graph, options.not_evidence);
    if (!wins(candidate, runs, field[0])) continue;
    chosen = &candidate;
    chosen_runs = std::move(runs);
  }
  for (const Entrant& entrant : std::span(field).subspan(1)) wins(*chosen, chosen_runs, entrant);
  trials[chosen_trial].chosen = true;

  Model model = assemble_model(folds.dataset, chosen->plan, chosen_runs, best, options.seed);
  const size_t malicious = std::ranges::count_if(dataset.runs, &LabelledRun::has_malicious);
  model.provenance = {.kind = std::string(best.kind->name),
                      .purpose = options.purpose,
                      .features = chosen->description,
                      .seed = options.seed,
                      .benign_runs = dataset.runs.size() - malicious,
                      .malicious_runs = malicious,
                      .validated_by = folds.by,
                      .validation_accuracy = best.fitness.accuracy};
  options.progress("training", jobs, jobs);
  return {std::move(model), std::move(trials)};
}

}  // namespace telltale
