// Checks for things that give the label away, and are not the behaviour.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "evaluate/audit/checks.h"
#include "features/wording.h"
#include "learn/held_out.h"

namespace telltale::checks {
namespace {

/// Where only chance should separate the classes, an AUC from here up is a shortcut.
constexpr double kTellingAuc = 0.75;
constexpr size_t kChannelsTried = 6;

double auc_of(const std::vector<RunWindows>& runs, const RunMargins& margins, const Folds& folds) {
  return measure(cases_of(runs, margins, folds.dataset.labels_change())).auc;
}

double held_out_auc(const std::vector<RunWindows>& runs, const Folds& folds) {
  return auc_of(runs, quick_margins(runs, folds.fold_of), folds);
}

/// Whether the AUC is that high, and either all but perfect or three standard errors clear of
/// chance.
bool is_telling(double auc, double least, const Folds& folds) {
  return auc >= std::clamp(0.5 + 3 / std::sqrt(6 * independent_trials(folds)), least, 0.98);
}

/// Each run as one window with those values.
template <typename ValuesOf>
std::vector<RunWindows> describe_runs(const Folds& folds, size_t width, ValuesOf values_of) {
  std::vector<RunWindows> runs;
  for (const LabelledRun& run : folds.dataset.runs) {
    runs.push_back({Matrix(width, 1), {run.label}, run.has_malicious()});
    values_of(run.recording, runs.back().features.vectors().row(0));
  }
  return runs;
}

/// Each run's window at that share of its length.
std::vector<RunWindows> one_window_each(const std::vector<RunWindows>& runs, double share) {
  std::vector<RunWindows> chosen;
  for (const RunWindows& run : runs) {
    RunWindows& one =
        chosen.emplace_back(RunWindows{Matrix(run.features.columns()), {}, run.malicious});
    if (run.labels.empty()) continue;
    const auto at = static_cast<size_t>(share * static_cast<double>(run.labels.size()));
    one.features.vectors().append(run.features.row(at));
    one.labels = {run.labels[at]};
  }
  return chosen;
}

/// How far a feature's order alone is from chance.
double separation(const std::vector<RunWindows>& runs, uint32_t feature) {
  std::vector<Case> cases;
  for (const RunWindows& run : runs) {
    for (size_t i = 0; i < run.labels.size(); ++i) {
      const float value = run.features.row(i)[feature];
      if (!is_missing(value)) cases.push_back({run.labels[i] != 0, Verdict::kBenign, value});
    }
  }
  return std::fmax(0, std::abs(measure(cases).auc - 0.5));
}

/// If not, it may be its absence that tells.
bool is_mostly_there(const std::vector<RunWindows>& runs, uint32_t feature) {
  const size_t lacking = std::ranges::count_if(runs, [&](const RunWindows& run) {
    return !run.labels.empty() && is_missing(run.features.row(0)[feature]);
  });
  return 10 * lacking < runs.size();
}

/// For each channel, the first feature that reads it alone: its level.
std::map<std::string, uint32_t> level_features(const Graph& graph) {
  std::map<std::string, uint32_t> levels;
  for (uint32_t feature = 0; feature < graph.outputs().size(); ++feature) {
    const std::vector<std::string> read = feature_channels(graph, feature);
    if (read.size() == 1 && !is_signal_view(graph.inputs()[0].view))
      levels.try_emplace(read[0], feature);
  }
  return levels;
}

bool runs_are_whole(const Folds& folds) {
  return !folds.cuts_runs && !folds.dataset.labels_change();
}

}  // namespace

Doubts one_channel(const Exhibit& exhibit) {
  const std::map<std::string, uint32_t> levels = level_features(exhibit.plan.graph);
  if (levels.size() < 2) return {};
  const Folds& folds = exhibit.folds;
  const std::vector<RunWindows> runs = exhibit.windows(folds, exhibit.plan);
  std::vector<std::pair<double, std::string>> ranked;
  ranked.reserve(levels.size());
  for (const auto& [name, feature] : levels) {
    if (is_mostly_there(runs, feature)) ranked.emplace_back(-separation(runs, feature), name);
  }
  if (ranked.empty()) return {};
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kChannelsTried));
  for (auto& [rating, name] : ranked) {
    rating = held_out_auc(keep_features(runs, {&levels.at(name), 1}), folds);
  }
  const auto [alone, name] = std::ranges::max(ranked);
  const double together = held_out_auc(runs, folds);
  // It must be nearly perfect, or good and leave the other channels nothing to add.
  if (!is_telling(alone, std::clamp(together - 0.02, 0.9, 0.95), folds)) return {};
  return {{"one-channel", name,
           fmt::format("One channel gives the label: the level of {} alone has an AUC of {:.2f}, "
                       "against {:.2f} for all, so check that it shows the attack and not the "
                       "set-up.",
                       name, alone, together),
           alone, together}};
}

Doubts first_sample(const Exhibit& exhibit) {
  constexpr double kLeastAuc = 0.8;
  const Folds& folds = exhibit.folds;
  if (!runs_are_whole(folds)) return {};
  const std::vector<RunWindows> runs = exhibit.windows(folds, exhibit.step_plan);
  const size_t long_runs =
      std::ranges::count_if(runs, [](const RunWindows& run) { return run.labels.size() > 1; });
  if (2 * long_runs < runs.size()) return {};
  const std::vector<RunWindows> firsts = one_window_each(runs, 0);
  const double auc = held_out_auc(firsts, folds);
  if (!is_telling(auc, kLeastAuc, folds)) return {};

  // A behaviour that shows throughout shows at the start too, and that is no cheating. Then a
  // forest that learned from the middles of runs knows their starts just as well.
  const std::vector<RunWindows> middles = one_window_each(runs, 0.5);
  const RunMargins margins =
      held_out_margins(middles, firsts, folds.fold_of, SIZE_MAX, fit_quick_forest);
  const double by_middles = auc_of(firsts, margins, folds);
  const double noise = 2 * std::sqrt(by_middles * (1 - by_middles) / independent_trials(folds));
  // Beside such a behaviour, one feature may still tell at the start only.
  const auto tells_only_at_first = [&](uint32_t feature) {
    const double at_first = separation(firsts, feature);
    return is_telling(0.5 + at_first, kLeastAuc, folds) &&
           at_first > separation(middles, feature) + 0.25;
  };
  const auto features = std::views::iota(0U, static_cast<uint32_t>(runs[0].features.columns()));
  if (auc - by_middles < std::max(0.05, noise) &&
      std::ranges::none_of(features, tells_only_at_first))
    return {};
  return {{"first-sample", "",
           fmt::format("The first sample of a run gives the label, with an AUC of {:.2f}, by a "
                       "sign that later samples lack, so the classes differ in how they start.",
                       auc),
           auc, by_middles}};
}

Doubts run_length(const Exhibit& exhibit) {
  if (!runs_are_whole(exhibit.folds)) return {};
  const auto length = [](const Recording& recording, std::span<float> values) {
    const double duration_s = recording.duration_s();
    values[0] = static_cast<float>(std::log1p(
        is_missing(duration_s) ? static_cast<double>(recording.row_count()) : duration_s));
  };
  const double auc = held_out_auc(describe_runs(exhibit.folds, 1, length), exhibit.folds);
  if (!is_telling(auc, kTellingAuc, exhibit.folds)) return {};
  return {{"run-length", "",
           fmt::format("Run length gives the label, with an AUC of {:.2f}, so totals and durations "
                       "may show how long each class was recorded and not what it did.",
                       auc),
           auc}};
}

Doubts events_present(const Exhibit& exhibit) {
  const Folds& folds = exhibit.folds;
  std::map<std::string_view, size_t> index;
  for (const LabelledRun& run : folds.dataset.runs) {
    for (const Channel& channel : run.recording.channels())
      index.try_emplace(channel.name, index.size());
  }
  const auto presence = [&](const Recording& recording, std::span<float> values) {
    for (size_t i = 0; i < recording.channels().size(); ++i) {
      values[index.at(recording.channels()[i].name)] = !is_missing(recording.total(i));
    }
  };
  const std::vector<RunWindows> runs = describe_runs(folds, index.size(), presence);
  const double auc = measure(cases_of(runs, quick_margins(runs, folds.fold_of), false)).auc;
  if (!is_telling(auc, kTellingAuc, folds)) return {};
  const auto telling = std::ranges::max_element(
      index, {}, [&](const auto& channel) { return separation(runs, channel.second); });
  return {{"events-present", std::string(telling->first),
           fmt::format("The set of events present in a run gives the label, with an AUC of {:.2f} "
                       "({} most of all), so the classes were not recorded alike.",
                       auc, telling->first),
           auc}};
}

}  // namespace telltale::checks
