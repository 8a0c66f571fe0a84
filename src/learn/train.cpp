#include "learn/train.h"

#include <algorithm>

#include "base/names.h"
#include "learn/assemble.h"
#include "learn/cascade.h"
#include "learn/departures/kinds.h"
#include "learn/harden.h"
#include "learn/monotone/kinds.h"

namespace telltale {
namespace {

/// The gain in accuracy for which an export takes logarithms, or ratios.
constexpr double kWorthMoreArithmetic = 0.015;
/// The fall in log loss, summed over the outcomes, for which a later kind takes the lead. On small
/// data, less than this is the luck of a run or two.
constexpr double kWorthAnotherKind = 5;

struct Entrant {
  const Kind* kind;
  double setting;
};

std::vector<Entrant> entrants(const TrainOptions& options) {
  const Kind* asked = options.kind.empty() ? nullptr : &kind_named(options.kind, options);
  // Without malicious examples, nothing shows which kind is better.
  if (options.benign_only) return {{asked != nullptr ? asked : departure_kinds().data(), 0}};
  std::vector<Entrant> found;
  for (const Kind& kind : kinds_for(options)) {
    if (asked != nullptr ? &kind != asked : !kind.automatic) continue;
    for (const double setting : kind.settings) found.push_back({&kind, setting});
  }
  return found;
}

/// Order tells much in a trace, and only an LSTM sees it.
void challenge_with_lstm(const Dataset& dataset, TrainOptions options, Training& best) {
  Trial& holder = *std::ranges::find(best.trials, true, &Trial::chosen);
  if (!options.kind.empty() || options.benign_only || options.purpose != "offline" ||
      !best.model.reads_signals() || holder.fitness.accuracy == 1)
    return;
  options.kind = "lstm";
  Training rival = train(lay_groundwork(dataset, options, true), options);
  Trial& challenger = *std::ranges::find(rival.trials, true, &Trial::chosen);
  challenger.chosen = challenger.fitness.clearly_beats(holder.fitness);
  holder.chosen = !challenger.chosen;
  if (challenger.chosen) best.model = std::move(rival.model);
  best.trials.insert(best.trials.end(), rival.trials.begin(), rival.trials.end());
}

}  // namespace

std::span<const Kind> kinds_for(const TrainOptions& options) {
  if (options.benign_only) return departure_kinds();
  return options.monotonic ? monotone_kinds() : kinds();
}

const Kind& kind_named(std::string_view name, const TrainOptions& options) {
  if (options.monotonic) return find_named(monotone_kinds(), name, "--monotonic kind");
  if (options.benign_only) return find_named(departure_kinds(), name, "--benign-only kind");
  for (const Kind& kind : departure_kinds()) {
    if (!equal_ignoring_case(kind.name, name)) continue;
    throw Error(fmt::format("the kind '{}' learns from benign data alone", kind.name),
                "add --benign-only");
  }
  if (equal_ignoring_case(name, "positive-weights"))
    throw Error("the kind 'positive-weights' is monotonic", "add --monotonic");
  return find_named(kinds(), name, "kind");
}

Training train(const Dataset& dataset, const TrainOptions& options) {
  if (!options.trace_kind.empty())
    kind_named(options.trace_kind, {});  // A slip should fail at once.
  const bool sequences = !options.kind.empty() && kind_named(options.kind, options).reads_sequences;
  Training first = train(lay_groundwork(dataset, options, sequences), options);
  challenge_with_lstm(dataset, options, first);
  if (!options.cascade || options.benign_only || options.monotonic || options.is_for_export() ||
      !has_pairs(dataset))
    return first;
  Training second = train_second_stage(dataset, first.model, options);
  first.model.second_stage = std::make_shared<const Model>(std::move(second.model));
  first.trials.insert(first.trials.end(), second.trials.begin(), second.trials.end());
  return first;
}

Training train(const Groundwork& ground, const TrainOptions& options) {
  const std::vector<Entrant> field = entrants(options);
  std::vector<Trial> trials = ground.trials;
  const Finalist* chosen = nullptr;
  Validation best;
  size_t chosen_trial = 0;
  const auto enter = [&](const Finalist& finalist, const Entrant& entrant) {
    const auto& [features, plan] = finalist.candidate;
    const std::optional<Validation>& scouted = finalist.scouted;
    const bool is_known =
        scouted && scouted->kind == entrant.kind && scouted->setting == entrant.setting;
    Validation result = is_known ? *scouted
                                 : validate(*entrant.kind, entrant.setting, plan, finalist.runs,
                                            finalist.runs, ground.folds, options);
    if (!is_known) trials.push_back({features, std::string(entrant.kind->name), result.fitness});
    if (chosen != nullptr && !finalist.displaces(result.fitness, *chosen, best.fitness)) return;
    if (chosen != nullptr && entrant.kind != best.kind &&
        (best.fitness.log_loss - result.fitness.log_loss) * result.fitness.losses.size() <
            kWorthAnotherKind)
      return;
    if (chosen != nullptr && chosen != &finalist && options.is_for_export() &&
        result.fitness.accuracy < best.fitness.accuracy + kWorthMoreArithmetic)
      return;
    chosen = &finalist;
    best = std::move(result);
    chosen_trial = is_known ? std::ranges::find(trials, features, &Trial::features) - trials.begin()
                            : trials.size() - 1;
  };
  for (const Finalist& finalist : ground.finalists) {
    if (!finalist.only_if_asked || !options.kind.empty()) enter(finalist, field[0]);
  }
  for (size_t i = 1; i < field.size(); ++i) {
    options.progress("training", field.size() + i, 2 * field.size() + 1);
    enter(*chosen, field[i]);
    // The first kind makes less of the many features of whole runs than the second does.
    const Finalist& last = ground.finalists.back();
    if (i == 1 && options.kind.empty() && !chosen->judges_whole_runs() && last.judges_whole_runs())
      enter(last, field[i]);
  }
  trials[chosen_trial].chosen = true;

  const auto& [features, plan] = chosen->candidate;
  Hardening hard;
  if (options.harden) {
    hard = harden(ground.folds, *chosen, best, options);
    best =
        validate(*best.kind, best.setting, plan, hard.lessons, chosen->runs, ground.folds, options);
  }
  Model model =
      assemble_model(ground.folds.dataset, plan, options.harden ? hard.lessons : chosen->runs, best,
                     options, std::move(hard.detector));
  model.provenance = {.kind = std::string(best.kind->name),
                      .purpose = options.purpose,
                      .features = options.harden ? features + ", hardened" : features,
                      .seed = options.seed,
                      .benign_runs = ground.benign_runs,
                      .malicious_runs = ground.malicious_runs,
                      .validated_by = ground.folds.by,
                      .validation_accuracy = best.fitness.accuracy};
  options.progress("training", 1, 1);
  return {std::move(model), std::move(trials)};
}

}  // namespace telltale
