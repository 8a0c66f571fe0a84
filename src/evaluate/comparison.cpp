#include "evaluate/comparison.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <map>
#include <set>

#include "base/parallel.h"
#include "base/random.h"
#include "integer/samples.h"
#include "learn/counters.h"
#include "learn/train.h"
#include "models/model_file.h"

namespace telltale {
namespace {

/// Processor time, so that the other threads' turns do not count.
double thread_time_ns() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

/// The best of a few rounds over real feature vectors.
double time_scoring_ns(const Model& model, const Dataset& dataset) {
  constexpr size_t kRuns = 64;
  constexpr double kRoundNs = 1e6;
  const std::vector<RunWindows> runs = extract_windows(dataset.sample(kRuns), model.plan);
  std::vector<std::span<const float>> rows;
  for (const RunWindows& run : runs) {
    const size_t windows = run.features.rows();
    for (size_t i = 0; i < windows; i += 1 + windows * runs.size() / (4 * kRuns))
      rows.push_back(run.features.row(i));
  }
  double best_ns = HUGE_VAL;
  for (int round = 0; round < 5 && !rows.empty(); ++round) {
    const double start_ns = thread_time_ns();
    double scored = 0;
    do {
      volatile float kept = 0;
      for (const auto& row : rows) kept = kept + model.detector.margin(row);
      scored += static_cast<double>(rows.size());
    } while (thread_time_ns() - start_ns < kRoundNs);
    best_ns = std::min(best_ns, (thread_time_ns() - start_ns) / scored);
  }
  return best_ns;
}

std::vector<const Kind*> kinds_to_compare(const TrainOptions& training,
                                          const ComparisonOptions& options) {
  std::vector<const Kind*> found;
  for (const std::string& name : options.kinds) {
    const Kind* kind = &kind_named(name, training);
    if (std::ranges::find(found, kind) == found.end()) found.push_back(kind);
  }
  if (!found.empty()) return found;
  for (const Kind& kind : kinds_for(training)) {
    if (!kind.reads_sequences) found.push_back(&kind);  // It takes longer than all the others.
  }
  return found;
}

std::vector<std::string> commonest_events(const std::vector<std::vector<std::string>>& rankings,
                                          size_t budget) {
  std::map<std::string, std::pair<int, size_t>> votes;  // Negated count, and the sum of the ranks.
  for (const std::vector<std::string>& ranking : rankings) {
    for (size_t rank = 0; rank < std::min(budget, ranking.size()); ++rank) {
      --votes[ranking[rank]].first;
      votes[ranking[rank]].second += rank;
    }
  }
  std::vector<std::string> events;
  events.reserve(votes.size());
  for (const auto& vote : votes) events.push_back(vote.first);
  std::ranges::stable_sort(events, {}, [&](const std::string& event) { return votes[event]; });
  events.resize(std::min(budget, events.size()));
  return events;
}

std::vector<Recording> runs_of(const Folds& folds, size_t fold) {
  std::vector<Recording> runs;
  for (size_t i = 0; i < folds.fold_of.size(); ++i) {
    if (folds.fold_of[i] == fold) runs.push_back(folds.dataset.runs[i].recording);
  }
  Random(0).shuffle(runs);
  return runs;
}

Contender contend(const Folds& folds, const std::vector<Groundwork>& grounds,
                  const TrainOptions& training, const ComparisonOptions& options, uint64_t seed) {
  Contender contender{training.kind};
  contender.evaluation = evaluate_folds(folds, seed, [&](size_t fold) {
    Model model = train(grounds[fold], training).model;
    const auto share = static_cast<double>(folds.count);
    contender.model_bytes += static_cast<double>(encode_model(model).size()) / share;
    if (fold == 0) contender.score_ns = time_scoring_ns(model, folds.dataset);
    if (!options.hardware_cost) return model;
    if (fold == 0) contender.hardware = options.hardware_cost(model, runs_of(folds, fold));
    return integer::in_integers(std::move(model));
  });
  return contender;
}

}  // namespace

Comparison compare(const Dataset& dataset, const FoldOptions& split, const TrainOptions& training,
                   const ComparisonOptions& options) {
  require_both_classes(dataset, "the data");
  const std::vector<const Kind*> field = kinds_to_compare(training, options);
  const Folds folds = make_folds(dataset, split);
  Comparison result{usable_events(dataset, training).size()};
  std::set<size_t, std::greater<>> budgets;
  std::vector<size_t> asked = options.budgets;
  if (asked.empty())
    asked = training.benign_only ? std::vector<size_t>{0} : std::vector<size_t>{0, 8, 4, 2, 1};
  for (const size_t budget : asked) {
    budgets.insert(budget == 0 ? result.events : std::min(budget, result.events));
  }

  TrainOptions quietly = training;
  quietly.progress = ignore_progress;
  std::atomic<size_t> done = 0;
  const size_t jobs = budgets.size() * (folds.count + field.size());
  training.progress("comparing", 0, jobs);

  std::vector<std::vector<std::string>> rankings(folds.count);
  if (const auto most = budgets.upper_bound(result.events); most != budgets.end()) {
    parallel_for(folds.count, [&](size_t fold) {
      rankings[fold] = rank_events(folds.without(fold), quietly, *most);
    });
  }
  for (const size_t budget : budgets) {
    const bool takes_all = budget == result.events;
    std::array<std::vector<Groundwork>, 2> grounds;  // Of vectors, and of sequences.
    for (const Kind* kind : field) grounds[kind->reads_sequences].resize(folds.count);
    parallel_for(folds.count, [&](size_t fold) {
      TrainOptions limited = quietly;
      if (!takes_all) {
        limited.events = rankings[fold];
        limited.events.resize(std::min(budget, limited.events.size()));
      }
      for (const bool sequences : {false, true}) {
        if (!grounds[sequences].empty())
          grounds[sequences][fold] = lay_groundwork(folds.without(fold), limited, sequences);
      }
      training.progress("comparing", ++done, jobs);
    });

    const size_t first = result.contenders.size();
    result.contenders.resize(first + field.size());
    parallel_for(field.size(), [&](size_t i) {
      TrainOptions of_kind = quietly;
      of_kind.kind = field[i]->name;
      Contender& contender = result.contenders[first + i];
      contender = contend(folds, grounds[field[i]->reads_sequences], of_kind, options, split.seed);
      contender.counters = budget;
      if (!takes_all) contender.events = commonest_events(rankings, budget);
      training.progress("comparing", ++done, jobs);
    });
  }
  return result;
}

}  // namespace telltale
