#include "models/model_document.h"

#include "models/document.h"

namespace telltale {

// The members' names are the keys of the format: renaming one needs a new format version.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, slope, intercept)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SequentialTest, alarm_level, most_per_window, most_against,
                                   window_weight, score_slope)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Needs, coverage, fewest_inputs, shortest_s, fewest_rows,
                                   time_coverage, active, periods)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Provenance, kind, purpose, features, seed, benign_runs,
                                   malicious_runs, validated_by, validation_accuracy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputWord, bits, fraction_bits, is_signed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WordWidths, inputs, precision)

namespace {

using document::Value;

/// The CBOR reader recurses, so depth is limited to protect the stack.
class ShallowParser : public nlohmann::detail::json_sax_dom_parser<Value> {
 public:
  using json_sax_dom_parser::json_sax_dom_parser;

  bool start_object(size_t size) { return enter() && json_sax_dom_parser::start_object(size); }
  bool start_array(size_t size) { return enter() && json_sax_dom_parser::start_array(size); }
  bool end_object() { return leave() && json_sax_dom_parser::end_object(); }
  bool end_array() { return leave() && json_sax_dom_parser::end_array(); }

 private:
  static constexpr int kMaxDepth = 16;

  bool enter() { return ++depth_ <= kMaxDepth; }
  bool leave() { return --depth_ >= 0; }

  int depth_ = 0;
};

}  // namespace

Value document::parse(std::string_view cbor) {
  Value root;
  ShallowParser parser(root);
  if (!Value::sax_parse(cbor, &parser, Value::input_format_t::cbor)) {
    throw Error("it is nested too deeply");
  }
  return root;
}

namespace {

using document::parse;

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
