#include "models/model_document.h"

#include "models/document.h"

namespace telltale {

// The members' names are the keys of the format: renaming one needs a new format version.
TELLTALE_STORED_MEMBERS(Calibration, slope, intercept)
TELLTALE_STORED_MEMBERS(SequentialTest, alarm_level, most_per_window, most_against, window_weight,
                        score_slope)
TELLTALE_STORED_MEMBERS(Needs, coverage, fewest_inputs, shortest_s, fewest_rows, time_coverage,
                        active, periods)
TELLTALE_STORED_MEMBERS(Provenance, kind, purpose, features, seed, benign_runs, malicious_runs,
                        validated_by, validation_accuracy)
TELLTALE_STORED_MEMBERS(InputWord, bits, fraction_bits, is_signed)
TELLTALE_STORED_MEMBERS(WordWidths, inputs, precision)

namespace {

using document::parse;
using document::Value;

Value from_behaviours(const std::vector<Behaviour>& behaviours) {
  Value list = Value::array();
  for (const Behaviour& behaviour : behaviours) {
    list.push_back({{"name", behaviour.name}});
    if (behaviour.form) list.back()["form"] = document::from_form(*behaviour.form);
  }
  return list;
}

std::vector<Behaviour> to_behaviours(const Value& list, size_t features) {
  std::vector<Behaviour> behaviours;
  for (const Value& entry : list) {
    Behaviour& behaviour = behaviours.emplace_back(Behaviour{entry.at("name")});
    if (entry.contains("form")) behaviour.form = document::to_form(entry["form"], features);
  }
  return behaviours;
}

WordWidths to_words(const Value& value, size_t inputs) {
  WordWidths words = value;
  const auto is_sound = [](const InputWord& word) {
    return word.bits > 0 && word.bits <= InputWord::kMostBits &&
           word.fraction_bits >= -InputWord::kMostFractionBits &&
           word.fraction_bits <= InputWord::kMostFractionBits;
  };
  if (words.inputs.size() != inputs || !std::ranges::all_of(words.inputs, is_sound) ||
      words.precision < WordWidths::kLeastPrecision ||
      words.precision > WordWidths::kMostPrecision) {
    throw Error("its word widths are malformed");
  }
  return words;
}

Value from_model(const Model& model) {
  Value root = {{"plan", document::from_plan(model.plan)},
                {"needs", model.needs},
                {"detector", document::from_form(model.detector)},
                {"calibration", model.calibration},
                {"test", model.test},
                {"behaviours", from_behaviours(model.behaviours)},
                {"activities", from_behaviours(model.activities)},
                {"typical", document::pack(model.typical)},
                {"provenance", model.provenance}};
  if (!model.words.inputs.empty()) root["words"] = model.words;
  if (model.second_stage) root["second_stage"] = from_model(*model.second_stage);
  return root;
}

Model to_model(const Value& root) {
  FeaturePlan plan = document::to_plan(root.at("plan"));
  const size_t features = plan.graph.outputs().size();
  Model model{.plan = std::move(plan),
              .needs = root.at("needs"),
              .detector = document::to_form(root.at("detector"), features),
              .calibration = root.at("calibration"),
              .test = root.at("test"),
              .behaviours = to_behaviours(root.at("behaviours"), features),
              .activities = to_behaviours(root.at("activities"), features),
              .typical = document::unpack<float>(root.at("typical")),
              .provenance = root.at("provenance")};

  if (model.typical.size() != features ||
      model.needs.coverage.size() != model.plan.graph.inputs().size() ||
      (std::holds_alternative<Lstm>(model.detector.variant()) && !model.plan.windowing.sequences)) {
    throw Error("its parts do not fit each other");
  }
  if (!std::isfinite(model.calibration.log_odds(1)) ||
      !(model.test.most_against >= 0 && model.test.most_per_window > 0 &&
        model.test.window_weight > 0) ||
      std::isnan(model.test.score(0))) {
    throw Error("its thresholds are not numbers");
  }
  if (root.contains("words"))
    model.words = to_words(root["words"], model.plan.graph.inputs().size());
  if (root.contains("second_stage")) {
    model.second_stage = std::make_shared<const Model>(to_model(root["second_stage"]));
  }
  return model;
}

}  // namespace

std::string model_to_document(const Model& model) {
  std::string cbor;
  Value::to_cbor(from_model(model), cbor);
  return cbor;
}

Model model_from_document(std::string_view cbor) { return to_model(parse(cbor)); }

}  // namespace telltale
