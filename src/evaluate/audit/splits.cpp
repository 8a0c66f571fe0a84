// Checks that deal the same data into folds in other ways.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "evaluate/audit/checks.h"
#include "learn/held_out.h"

namespace telltale::checks {
namespace {

constexpr double kLeastDrop = 0.05;
/// Programs always differ somewhat. Where the evaluation holds them out anyway, only a wide gap is
/// news.
constexpr double kLeastDropAvoided = 0.2;
constexpr size_t kMostColumns = 8;
constexpr size_t kMostGroupsHeldOutSingly = 8;
constexpr size_t kMostRows = 30'000;

/// Whether a rate fell by that much, and by more than chance would move it in so many trials.
bool fell(double from, double to, double least, double trials, double errors) {
  const double middle = (from + to) / 2;
  return from - to >= std::max(least, errors * std::sqrt(middle * (1 - middle) / trials));
}

/// A column that groups runs, under all the names that group them alike.
struct Grouping {
  std::vector<std::string> names;
  std::vector<size_t> group_of;
  size_t groups = 0;
};

std::vector<Grouping> groupings_of(const Dataset& dataset) {
  std::set<std::string> names;
  for (const LabelledRun* run : {&dataset.runs.front(), &dataset.runs.back()}) {
    for (std::string& name : run->recording.tag_names()) names.insert(std::move(name));
  }
  std::vector<Grouping> found;
  for (const std::string& name : names) {
    if (equal_ignoring_case(name, kLabelTag) || equal_ignoring_case(name, "run")) continue;
    Grouping grouping{{name}};
    std::map<std::string_view, size_t> ids;
    for (const LabelledRun& run : dataset.runs) {
      grouping.group_of.push_back(
          ids.try_emplace(run.recording.tag(name), ids.size()).first->second);
    }
    grouping.groups = ids.size();
    if (grouping.groups < 2 || grouping.groups == dataset.runs.size()) continue;
    const auto same = std::ranges::find(found, grouping.group_of, &Grouping::group_of);
    if (same != found.end()) {
      same->names.push_back(name);
    } else if (found.size() < kMostColumns) {
      found.push_back(std::move(grouping));
    }
  }
  return found;
}

/// The quick forest's verdicts when the data is split one way.
struct Split {
  Split(const Exhibit& exhibit, const FeaturePlan& plan, const FoldOptions& options)
      : folds(make_folds(exhibit.sample, options)) {
    const std::vector<RunWindows> runs = exhibit.windows(folds, plan);
    cases = cases_of(runs, quick_margins(runs, folds.fold_of), folds.dataset.labels_change());
  }

  struct Tally {
    double cases = 0;
    double right = 0;
    std::set<uint32_t> runs;
  };
  /// For each value of the column, and each class.
  std::map<std::pair<std::string_view, bool>, Tally> tallies(const std::string& column) const {
    std::map<std::pair<std::string_view, bool>, Tally> all;
    for (const Case& one : cases) {
      Tally& tally = all[{folds.dataset.runs[one.cluster].recording.tag(column), one.malicious}];
      ++tally.cases;
      tally.right += one.is_right();
      tally.runs.insert(one.cluster);
    }
    return all;
  }

  Folds folds;
  std::vector<Case> cases;
};

/// The end of a sentence on the group that suffers most from being held out; empty if none does.
std::string worst_group(const Split& by_run, const Split& by_group, const std::string& column) {
  auto before = by_run.tallies(column);
  std::string worst;
  double deepest = 0;
  for (const auto& [key, tally] : by_group.tallies(column)) {
    const double from = before[key].right / before[key].cases;
    const double to = tally.right / tally.cases;
    if (!fell(from, to, std::max(deepest, kLeastDrop), tally.runs.size(), 4)) continue;
    deepest = from - to;
    worst = key.second
                ? fmt::format("recall on '{}' falls from {:.2f} to {:.2f}", key.first, from, to)
                : fmt::format("false positives on '{}' rise from {:.2f} to {:.2f}", key.first,
                              1 - from, 1 - to);
  }
  return worst;
}

/// Adds a doubt for each grouping that has none yet, and whose holding out hurts those features.
void doubt_groups(const Exhibit& exhibit, const FeaturePlan& plan, std::string_view subject,
                  std::span<const Grouping> groupings, Doubts& doubts) {
  const Split by_run(exhibit, plan, {.by = "run", .seed = exhibit.split.seed});
  const double from = measure(by_run.cases).balanced_accuracy;

  for (const Grouping& grouping : groupings) {
    const std::string& column = grouping.names[0];
    if (std::ranges::count(doubts, column, &Doubt::subject) > 0) continue;
    const bool singly = grouping.groups <= kMostGroupsHeldOutSingly;
    std::optional<Split> by_group;
    try {
      by_group.emplace(
          exhibit, plan,
          FoldOptions{
              .by = column, .folds = singly ? grouping.groups : 5, .seed = exhibit.split.seed});
    } catch (const Error&) {
      continue;  // No fold can do without these groups.
    }
    const double to = measure(by_group->cases).balanced_accuracy;
    const std::string worst = singly ? worst_group(by_run, *by_group, column) : "";
    const bool is_avoided =
        equal_ignoring_case(column, exhibit.split.by.empty() ? exhibit.folds.by : exhibit.split.by);
    const bool drops = fell(from, to, is_avoided ? kLeastDropAvoided : kLeastDrop,
                            independent_trials(by_run.folds), 3);
    if (!drops && (worst.empty() || is_avoided)) continue;
    doubts.push_back({"group", column,
                      fmt::format("{} {} when a whole {} is held out: balanced accuracy "
                                  "goes from {:.2f} to {:.2f}{}{}.",
                                  subject, to < 0.5 + (from - 0.5) / 2 ? "collapses" : "drops",
                                  fmt::join(grouping.names, " or "), from, to,
                                  worst.empty() ? "" : ", and ", worst),
                      to, from});
  }
}

}  // namespace

Doubts groups(const Exhibit& exhibit) {
  const std::vector<Grouping> groupings = groupings_of(exhibit.sample);
  if (groupings.empty()) return {};
  Doubts doubts;
  doubt_groups(exhibit, exhibit.plan, "Detection", groupings, doubts);
  // Rich features can bridge groups that differ, and the user's model may have plainer ones.
  if (exhibit.plain_plan)
    doubt_groups(exhibit, *exhibit.plain_plan, "Detection by totals", groupings, doubts);
  return doubts;
}

Doubts random_rows(const Exhibit& exhibit) {
  const Folds& folds = exhibit.folds;
  const std::vector<RunWindows> runs = exhibit.windows(folds, exhibit.step_plan);
  size_t rows = 0;
  for (const RunWindows& run : runs) rows += run.labels.size();

  // The same rows twice, gathered by fold: as their runs were dealt, and one by one.
  std::vector<RunWindows> by_group(folds.count, {Matrix(runs[0].features.columns())});
  std::vector<RunWindows> at_random = by_group;
  Random random(exhibit.split.seed);
  for (size_t run = 0; run < runs.size(); ++run) {
    for (size_t i = 0; i < runs[run].labels.size(); ++i) {
      if (random.below(rows) >= kMostRows) continue;
      for (RunWindows* fold :
           {&by_group[folds.fold_of[run]], &at_random[random.below(folds.count)]}) {
        fold->features.vectors().append(runs[run].features.row(i));
        fold->labels.push_back(runs[run].labels[i]);
      }
    }
  }
  std::vector<size_t> own_fold(folds.count);
  std::iota(own_fold.begin(), own_fold.end(), 0);
  const auto accuracy = [&](const std::vector<RunWindows>& dealt) {
    return measure(cases_of(dealt, quick_margins(dealt, own_fold, kMostRows), true))
        .balanced_accuracy;
  };
  const double fair = accuracy(by_group);
  const double flattered = accuracy(at_random);
  const auto trials = static_cast<double>(std::min(rows, kMostRows));
  const bool is_in_use = equal_ignoring_case(exhibit.split.by, "sample");
  if (!fell(flattered, fair, is_in_use ? kLeastDrop : kLeastDropAvoided, trials, 3)) return {};
  return {{"random-split", "",
           fmt::format("{} random split of rows {}: single rows score a balanced accuracy of "
                       "{:.2f} that way, and {:.2f} when held out by {}.",
                       is_in_use ? "This" : "A", is_in_use ? "flatters" : "would flatter",
                       flattered, fair, folds.by),
           flattered, fair}};
}

}  // namespace telltale::checks
