#include "evaluate/evaluation.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "evaluate/scorecard.h"
#include "integer/samples.h"
#include "learn/train.h"

namespace telltale {
namespace {

/// A run that is judged by its samples gives this many clusters, if it is the only one.
constexpr size_t kClustersInLoneRun = 20;

PartResult result_of(std::string name, const std::vector<Case>& cases) {
  const Metrics metrics = measure(cases);
  PartResult result{.name = std::move(name),
                    .recall = metrics.recall,
                    .false_positive_rate = metrics.false_positive_rate,
                    .auc = metrics.auc};
  for (const Case& one : cases) {
    result.cases += one.count;
    result.errors += one.is_right() ? 0 : one.count;
  }
  return result;
}

std::vector<Case> clustered_cases(const Dataset& dataset, const std::vector<Scorecard>& cards,
                                  bool by_program) {
  std::vector<Case> cases;
  std::map<std::string_view, uint32_t> first_run_of;
  for (uint32_t run = 0; run < cards.size(); ++run) {
    const std::string_view program = dataset.runs[run].recording.tag(kProgramTag);
    const uint32_t cluster =
        by_program && !program.empty() ? first_run_of.try_emplace(program, run).first->second : run;
    for (Case one : cards[run].cases) {
      const size_t stretch = cases.size() * kClustersInLoneRun / cards[run].cases.size();
      one.cluster = cards.size() == 1 ? stretch : cluster;
      cases.push_back(one);
    }
  }
  return cases;
}

double behaviour_accuracy(const Dataset& dataset, const std::vector<Scorecard>& cards) {
  double caught = 0;
  double named = 0;
  for (size_t i = 0; i < cards.size(); ++i) {
    const LabelledRun& run = dataset.runs[i];
    if (!run.has_malicious() || cards[i].behaviour.empty()) continue;
    ++caught;
    named += equal_ignoring_case(cards[i].behaviour, dataset.behaviours[run.label - 1]);
  }
  return dataset.behaviours.size() > 1 ? named / caught : kMissing;
}

void summarise(const Dataset& dataset, const std::vector<Scorecard>& cards, uint64_t seed,
               Evaluation& result) {
  const bool holds_out_programs =
      result.split != "run" && result.split != "time" && result.split != "sample";
  result.tally(clustered_cases(dataset, cards, holds_out_programs), seed);
  std::map<std::string_view, std::vector<Case>> by_program;
  for (size_t i = 0; i < cards.size(); ++i) {
    const Scorecard& card = cards[i];
    if (result.first_unknown.reason.empty()) result.first_unknown = card.blindness;
    std::ranges::copy(card.detection_delays_s, std::back_inserter(result.detection_delays_s));
    result.false_alarms += card.false_alarms;
    result.benign_s += card.benign_s;
    std::ranges::copy(card.cases,
                      std::back_inserter(by_program[dataset.runs[i].recording.tag(kProgramTag)]));
  }
  result.behaviour_accuracy = behaviour_accuracy(dataset, cards);
  result.programs = program_results(by_program);
}

}  // namespace

PartResult fold_result(std::string name, const std::vector<Case>& cases) {
  PartResult result = result_of(std::move(name), cases);
  result.curve = curve_of(cases);
  return result;
}

std::vector<PartResult> program_results(
    const std::map<std::string_view, std::vector<Case>>& by_program) {
  std::vector<PartResult> results;
  for (const auto& [program, cases] : by_program) {
    if (!program.empty()) results.push_back(result_of(std::string(program), cases));
  }
  std::ranges::stable_sort(results, std::greater(), &PartResult::errors);
  return results;
}

void Evaluation::tally(const std::vector<Case>& cases, uint64_t seed) {
  for (const Case& one : cases) {
    (one.malicious ? malicious : benign) += one.count;
    confusion[one.malicious][static_cast<size_t>(one.verdict)] += one.count;
    unknown += one.verdict == Verdict::kUnknown ? one.count : 0;
  }
  metrics = measure(cases);
  curve = curve_of(cases);
  intervals = intervals_of(cases, seed);
}

Evaluation cross_validate(const Dataset& dataset, const FoldOptions& split,
                          const TrainOptions& training, bool in_integers) {
  require_both_classes(dataset, "the data");
  const Folds folds = make_folds(dataset, split);
  return evaluate_folds(folds, split.seed, [&](size_t fold) {
    TrainOptions options = training;
    options.progress = [&](std::string_view, size_t done, size_t total) {
      training.progress("evaluating", 100 * fold + 100 * done / total, 100 * folds.count);
    };
    Model model = train(folds.without(fold), options).model;
    return in_integers ? integer::in_integers(std::move(model)) : model;
  });
}

Evaluation evaluate_folds(const Folds& folds, uint64_t seed,
                          const std::function<Model(size_t fold)>& model_without) {
  Evaluation result{folds.by, folds.dataset.labels_change() || folds.by == "sample", folds.notes};
  std::vector<Scorecard> cards(folds.dataset.runs.size());
  for (size_t fold = 0; fold < folds.count; ++fold) {
    const Model model = model_without(fold);
    Judge judge(model);
    std::vector<Case> cases;
    for (size_t i = 0; i < cards.size(); ++i) {
      if (folds.fold_of[i] != fold) continue;
      const LabelledRun& run = folds.dataset.runs[i];
      cards[i] = score_run(model, judge(run.recording), run, result.per_sample);
      std::ranges::copy(cards[i].cases, std::back_inserter(cases));
    }
    PartResult& part = result.folds.emplace_back(fold_result(folds.groups[fold], cases));
    part.model = fmt::format("{}, {}", model.provenance.kind, model.provenance.features);
    part.events = model.events();
  }
  summarise(folds.dataset, cards, seed, result);
  return result;
}

Evaluation evaluate_model(const Model& model, const Dataset& dataset, const Progress& progress) {
  Evaluation result{"none", dataset.labels_change()};
  Judge judge(model);
  std::vector<Scorecard> cards;
  for (const LabelledRun& run : dataset.runs) {
    cards.push_back(score_run(model, judge(run.recording), run, result.per_sample));
    progress("evaluating", cards.size(), dataset.runs.size());
  }
  summarise(dataset, cards, model.provenance.seed, result);
  return result;
}

}  // namespace telltale
