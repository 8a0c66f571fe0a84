#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/random.h"
#include "base/statistics.h"
#include "evaluate/audit/checks.h"

namespace telltale::checks {
namespace {

/// Below this share, copies cannot move a figure by much.
constexpr double kLeastShare = 0.01;
constexpr double kLeastShareOfNearCopies = 0.1;
/// As a share of each total.
constexpr double kNear = 0.002;
constexpr size_t kNeighboursTried = 64;

/// For each channel, the logarithm of each run's total; 0 if it has none.
using Totals = std::vector<std::vector<double>>;

Totals totals_of(const Dataset& dataset) {
  std::map<std::string_view, size_t> index;
  Totals totals;
  for (size_t run = 0; run < dataset.runs.size(); ++run) {
    const Recording& recording = dataset.runs[run].recording;
    for (size_t channel = 0; channel < recording.channels().size(); ++channel) {
      const auto [entry, is_new] =
          index.try_emplace(recording.channels()[channel].name, totals.size());
      if (is_new) totals.emplace_back(dataset.runs.size());
      const double total = recording.total(channel);
      totals[entry->second][run] = is_missing(total) ? 0 : signed_log(total);
    }
  }
  return totals;
}

/// The share of the runs that have one in another fold whose totals are all that close.
/// Runs that counted nothing are no copies of each other.
double leaked_share(const Totals& totals, std::span<const size_t> fold_of, double tolerance) {
  std::vector<double> sums(fold_of.size());
  for (const std::vector<double>& channel : totals)
    std::ranges::transform(sums, channel, sums.begin(), std::plus());
  std::vector<size_t> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t run) { return sums[run]; });

  std::vector<bool> leaked(order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    const size_t a = order[i];
    for (size_t j = i + 1; sums[a] != 0 && j < std::min(order.size(), i + kNeighboursTried); ++j) {
      const size_t b = order[j];
      const auto is_close = [&](const std::vector<double>& of) {
        return std::abs(of[a] - of[b]) <= tolerance;
      };
      if (fold_of[a] != fold_of[b] && std::ranges::all_of(totals, is_close))
        leaked[a] = leaked[b] = true;
    }
  }
  return static_cast<double>(std::ranges::count(leaked, true)) / leaked.size();
}

/// Each channel dealt anew among the runs of a class: what matches then, matches by chance.
Totals shuffled(Totals totals, const Dataset& dataset) {
  Random random(0);
  for (const bool malicious : {false, true}) {
    std::vector<size_t> runs;
    for (size_t run = 0; run < dataset.runs.size(); ++run) {
      if (dataset.runs[run].has_malicious() == malicious) runs.push_back(run);
    }
    for (std::vector<double>& channel : totals) {
      for (size_t left = runs.size(); left > 1; --left)
        std::swap(channel[runs[left - 1]], channel[runs[random.below(left)]]);
    }
  }
  return totals;
}

}  // namespace

Doubts duplicates(const Exhibit& exhibit) {
  const Folds folds = make_folds(exhibit.dataset, exhibit.split);
  const Totals totals = totals_of(folds.dataset);
  const Totals by_chance = shuffled(totals, folds.dataset);
  for (const bool exact : {true, false}) {
    const double tolerance = exact ? 0 : kNear;
    const double share = leaked_share(totals, folds.fold_of, tolerance);
    const double chance = leaked_share(by_chance, folds.fold_of, tolerance);
    if (share < 2 * chance + (exact ? kLeastShare : kLeastShareOfNearCopies)) continue;
    const auto runs = static_cast<double>(folds.fold_of.size());
    return {{exact ? "duplicates" : "near-copies", "",
             fmt::format("{:.0f} of {:.0f} {} ({:.0f}%) have {} in another fold, so the model is "
                         "tested on what it was trained on.",
                         share * runs, runs, folds.by == "sample" ? "samples" : "runs", 100 * share,
                         exact ? "an exact duplicate" : "a near copy"),
             share, chance}};
  }
  return {};
}

}  // namespace telltale::checks
