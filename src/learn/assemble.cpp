#include "learn/assemble.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/random.h"
#include "base/statistics.h"
#include "base/text.h"
#include "features/wording.h"
#include "learn/words.h"

namespace telltale {
namespace {

constexpr size_t kMostRunsPerClass = 500'000;
constexpr size_t kMostWindowsPerClass = 20'000;
constexpr size_t kMostPerBehaviour = 2'000;
constexpr size_t kMostPerActivity = 10'000;
constexpr size_t kMostForTypical = 2'000;
/// With less room each than this many leave, a forest would be too few trees to average.
constexpr size_t kMostSharingRoom = 10;

/// All the forms that tell some names apart share half as much room as the detector has.
Attempt for_naming(Attempt attempt, size_t names) {
  attempt.share_of_room = 0.5 / static_cast<double>(std::min(names, kMostSharingRoom));
  return attempt;
}

/// Labels that say no more than the verdict does.
bool is_generic(std::string_view label) {
  const std::string name = lower_case(label);
  return name == "malicious" || name == "1" || name == "1.0" || name == "true";
}

std::vector<Behaviour> fit_behaviours(const Dataset& dataset, const std::vector<RunWindows>& runs,
                                      const Kind& kind, const Attempt& attempt) {
  std::vector<bool> occurs(dataset.behaviours.size() + 1);
  for (const RunWindows& run : runs) {
    for (const Label label : run.labels) occurs[label] = true;
  }
  const bool several = std::count(occurs.begin() + 1, occurs.end(), true) > 1;

  std::vector<Behaviour> behaviours;
  for (size_t wanted = 1; wanted < occurs.size(); ++wanted) {
    const std::string& name = dataset.behaviours[wanted - 1];
    if (!occurs[wanted] || (dataset.behaviours.size() == 1 && is_generic(name))) continue;
    Behaviour& behaviour = behaviours.emplace_back(Behaviour{name});
    if (!several) continue;
    const auto against_the_others = [&](size_t, Label label) {
      return label == kBenignLabel ? std::nullopt : std::optional(label == wanted);
    };
    behaviour.form = kind.fit_or_guess(gather_examples(runs, kMostPerBehaviour, against_the_others),
                                       for_naming(attempt, dataset.behaviours.size()));
  }
  return behaviours;
}

/// A recording's activity is that of its busy processes, and not of the shell that started them.
std::vector<bool> find_bystanders(const Dataset& dataset) {
  std::map<const void*, size_t> most_rows;
  for (const LabelledRun& run : dataset.runs) {
    size_t& most = most_rows[run.recording.columns().live_log.get()];
    most = std::max(most, run.recording.row_count());
  }
  std::vector<bool> found;
  found.reserve(dataset.runs.size());
  for (const LabelledRun& run : dataset.runs) {
    const Recording& own = run.recording;
    found.push_back(4 * own.row_count() < most_rows[own.columns().live_log.get()]);
  }
  return found;
}

std::vector<Behaviour> fit_activities(const Dataset& dataset, const FeaturePlan& plan,
                                      const Kind& kind, const Attempt& attempt) {
  std::set<std::string_view> names;
  for (const LabelledRun& run : dataset.runs) names.insert(run.recording.tag(kActivityTag));
  names.erase("");
  if (names.empty() || plan.grid.kind != Grid::Kind::kSampleGroups) return {};

  const std::vector<RunWindows> runs = extract_windows(dataset, plan);  // With no channel hidden.
  const std::vector<bool> is_bystander = find_bystanders(dataset);
  std::vector<Behaviour> activities;
  for (const std::string_view name : names) {
    const auto against_the_rest = [&](size_t run, Label) {
      return dataset.runs[run].recording.tag(kActivityTag) == name && !is_bystander[run];
    };
    activities.push_back(
        {std::string(name),
         kind.fit_or_guess(gather_examples(runs, kMostPerActivity, against_the_rest),
                           for_naming(attempt, names.size()))});
  }
  return activities;
}

std::vector<Form*> naming_forms(Model& model) {
  std::vector<Form*> forms;
  for (auto* list : {&model.behaviours, &model.activities}) {
    for (Behaviour& behaviour : *list) {
      if (behaviour.form) forms.push_back(&*behaviour.form);
    }
  }
  return forms;
}

/// Of the features that read an event, the one that most runs have.
uint32_t steadiest_feature(const Graph& graph, const std::vector<RunWindows>& runs) {
  std::vector<ptrdiff_t> counted(graph.outputs().size());
  for (uint32_t i = 0; i < counted.size(); ++i) {
    if (feature_channels(graph, i).empty()) continue;
    counted[i] = std::ranges::count_if(runs, [&](const RunWindows& run) {
      return !run.labels.empty() && !is_missing(run.features.row(0)[i]);
    });
  }
  return std::ranges::max_element(counted) - counted.begin();
}

std::vector<uint32_t> used_features(Model& model, const Graph& graph,
                                    const std::vector<RunWindows>& runs) {
  std::vector<bool> used(model.detector.feature_count());
  model.detector.mark_used(used);
  for (const Form* form : naming_forms(model)) form->mark_used(used);
  std::vector<uint32_t> features;
  for (uint32_t i = 0; i < used.size(); ++i) {
    if (used[i]) features.push_back(i);
  }
  // Even a model that reads nothing, or only the duration, must ask for an event, or it could not
  // tell a blind recording.
  if (graph.keep(features).inputs().empty()) {
    features.push_back(steadiest_feature(graph, runs));
    std::ranges::sort(features);
  }
  return features;
}

std::vector<float> typical_values(const std::vector<RunWindows>& runs,
                                  const std::vector<uint32_t>& features) {
  Examples benign = gather_examples(runs, kMostForTypical, [](size_t, Label label) {
    return label == kBenignLabel ? std::optional(false) : std::nullopt;
  });
  std::vector<float> typical;
  Matrix& rows = benign.rows;
  Random random(0);
  for (size_t i = 0; !benign.sequences.empty() && i < kMostForTypical; ++i) {
    const Sequence& sequence = benign.sequences[i % benign.sequences.size()].sequence;
    rows.append(sequence.row(random.below(sequence.steps())));
  }
  std::vector<double> column(rows.rows());
  for (const uint32_t feature : features) {
    for (size_t row = 0; row < column.size(); ++row) column[row] = rows.row(row)[feature];
    typical.push_back(static_cast<float>(median(column)));
  }
  return typical;
}

/// Also shows each run to `inputs`.
Needs needs_of(const Dataset& dataset, const FeaturePlan& plan, InputSurvey& inputs) {
  Framer framer(plan.graph.inputs(), plan.grid);
  std::optional<Needs> needs;
  for (const LabelledRun& run : dataset.runs) {
    const Frame frame = framer.frame(run.recording);
    if (!frame.of_cycles) inputs.add(frame);
    Needs has = Needs::of(run.recording, frame);
    if (has.fewest_inputs == 0) continue;  // Nothing was learned from a run that saw nothing.
    if (!run.has_malicious() && !dataset.behaviours.empty()) {
      // That benign runs went without an event does not show that an attack can be seen without it.
      std::ranges::replace(has.coverage, 0.0, 1.0);
    }
    if (!needs) needs = has;
    needs->lower_to(has);
  }
  return needs.value_or(Needs{std::vector<double>(plan.graph.inputs().size(), 1)});
}

}  // namespace

Model assemble_model(const Dataset& dataset, const FeaturePlan& plan,
                     const std::vector<RunWindows>& runs, const Validation& validation,
                     const TrainOptions& options, std::optional<Form> detector) {
  const Kind& kind = *validation.kind;
  const Attempt attempt{validation.setting, options.seed};
  const size_t most = plan.windowing.whole_run() ? kMostRunsPerClass : kMostWindowsPerClass;
  const auto is_malicious = [](size_t, Label label) { return label != kBenignLabel; };
  Model model{.plan = {plan.grid, plan.windowing},
              .detector = detector ? std::move(*detector)
                                   : fit_detector(kind, gather_examples(runs, most, is_malicious),
                                                  attempt, options),
              .calibration = validation.calibration,
              .test = validation.test};
  if (!options.benign_only) {
    model.behaviours = fit_behaviours(dataset, runs, kind, attempt);
    model.activities = fit_activities(dataset, plan, kind, attempt);
  }

  const std::vector<uint32_t> features = used_features(model, plan.graph, runs);
  model.plan.graph = plan.graph.keep(features);
  model.detector = model.detector.keep(features);
  for (Form* form : naming_forms(model)) *form = form->keep(features);
  model.typical = typical_values(runs, features);
  InputSurvey inputs(model.plan.graph);
  model.needs = needs_of(dataset, model.plan, inputs);
  if (!model.reads_signals()) model.words.inputs = inputs.words();
  if (options.is_for_export()) model.words.precision = least_precision(model, dataset);
  return model;
}

}  // namespace telltale
