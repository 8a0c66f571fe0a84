#include "report/model.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "features/wording.h"
#include "models/certificate.h"
#include "models/model_file.h"
#include "report/form_json.h"
#include "report/form_text.h"
#include "report/json.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kEventsForPeople = 12;

std::string trials_text(const std::vector<Trial>& trials) {
  TextTable table({"", "tried", "with", ">log loss", ">balanced accuracy"});
  // A kind's settings would give rows that look alike, so only the best has one.
  for (auto first = trials.begin(), end = first; first != trials.end(); first = end) {
    end = std::find_if(first, trials.end(), [&](const Trial& trial) {
      return trial.kind != first->kind || trial.features != first->features;
    });
    const Trial& best = *std::ranges::min_element(first, end, {}, [](const Trial& trial) {
      return std::pair(!trial.chosen, trial.fitness.log_loss);
    });
    table.add({best.chosen ? "*" : "",
               best.kind + (end - first > 1 ? fmt::format(", best of {}", end - first) : ""),
               best.features, fmt::format("{:.3f}", best.fitness.log_loss),
               fmt::format("{:.3f}", best.fitness.accuracy)});
  }
  return table.str() + '\n';
}

Json model_object(const Model& model) {
  const Provenance& origin = model.provenance;
  const FeaturePlan& plan = model.plan;
  const Traits traits = plan.graph.traits();
  const Certificate certificate = certify_monotone(model);
  Json object{{"format", "telltale-model"},
              {"version", model.stored_format > 0 ? model.stored_format : kModelFormatVersion},
              {"kind", origin.kind},
              {"for", origin.purpose},
              {"scope", plan.windowing.whole_run() ? "run" : "window"}};
  if (plan.grid.step_s > 0) object["step_s"] = plan.grid.step_s;
  if (!plan.windowing.whole_run()) {
    object["window_steps"] = plan.windowing.steps;
    object["alarm_level"] = model.test.alarm_level;
  }
  object.update({{"causal", traits.causal},
                 {"exact", traits.exact},
                 {"monotonic", certificate.holds},
                 {certificate.holds ? "certified" : "not_monotonic_because", certificate.statement},
                 {"events", model.events()},
                 {"behaviours", names_in(model.behaviours)},
                 {"activities", names_in(model.activities)},
                 {"seed", origin.seed},
                 {"benign_runs", origin.benign_runs},
                 {"malicious_runs", origin.malicious_runs},
                 {"validated_by", origin.validated_by}});
  put(object, "validation_accuracy", origin.validation_accuracy);
  for (size_t i = 0; i < plan.graph.outputs().size(); ++i) {
    object["features"].push_back(feature_name(plan.graph, i));
  }
  object["detector"] = form_json(model.detector, plan.graph);
  if (model.second_stage) object["second_stage"] = model_object(*model.second_stage);
  return object;
}

}  // namespace

std::string model_json(const Model& model, const std::vector<Trial>& trials) {
  Json object = model_object(model);
  for (const Trial& trial : trials) {
    object["trials"].push_back({{"kind", trial.kind},
                                {"features", trial.features},
                                {"log_loss", trial.fitness.log_loss},
                                {"balanced_accuracy", trial.fitness.accuracy},
                                {"chosen", trial.chosen}});
  }
  return json_line(object);
}

std::string model_text(const Model& model, const std::vector<Trial>& trials) {
  const Provenance& origin = model.provenance;
  TextTable table({"kind", fmt::format("{}, for {} use", origin.kind, origin.purpose)});
  table.add(
      {"features", fmt::format("{}: {}", model.plan.graph.outputs().size(), origin.features)});
  table.add({"events", some_of(model.events(), kEventsForPeople)});
  if (!model.behaviours.empty()) {
    table.add({"behaviours", fmt::format("{}", fmt::join(names_in(model.behaviours), ", "))});
  }
  if (!model.activities.empty()) {
    table.add({"activities", fmt::format("{}", fmt::join(names_in(model.activities), ", "))});
  }
  if (!model.plan.windowing.whole_run()) {
    table.add({"alarm",
               fmt::format("when the windows' log-odds add up to {:.1f}", model.test.alarm_level)});
  }
  if (const Certificate certificate = certify_monotone(model); certificate.holds) {
    table.add({"monotonic", "proved: " + certificate.statement});
  }
  const bool benign_only = origin.malicious_runs == 0;
  table.add({"trained on",
             benign_only ? fmt::format("the benign data of {}, seed {}",
                                       counted(origin.benign_runs, "run"), origin.seed)
                         : fmt::format("{} benign and {} malicious runs, seed {}",
                                       origin.benign_runs, origin.malicious_runs, origin.seed)});
  if (benign_only) return table.str();
  table.add({"validation", fmt::format("balanced accuracy {:.3f}, by {}; eval gives a fair figure",
                                       origin.validation_accuracy, origin.validated_by)});
  return (trials.empty() ? "" : trials_text(trials)) + table.str() + "\nThe detector is " +
         form_text(model.detector, model.plan.graph) +
         (model.second_stage
              ? "\nThe second stage, on the trace:\n" + model_text(*model.second_stage)
              : "");
}

}  // namespace telltale
