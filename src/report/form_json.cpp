#include "report/form_json.h"

#include "features/wording.h"

namespace telltale {
namespace {

/// A feature's name, and the scale on which weights and spreads apply to it.
Json feature_json(const Graph& graph, size_t feature) {
  return {{"feature", feature_name(graph, feature)},
          {"log_scale", is_on_log_scale(graph, feature)}};
}

Json json_of(const TreeEnsemble& form, const Graph& graph) {
  Json object{{"form", "trees"}, {"trees", form.trees().size()}, {"bias", form.bias()}};
  if (form.trees().size() != 1) return object;
  for (const TreeNode& node : form.trees()[0]) {
    Json& item = object["nodes"].emplace_back(Json{{"margin", node.value}});
    if (node.is_leaf()) continue;
    item.update({{"feature", feature_name(graph, node.feature)},
                 {"threshold", natural_value(graph, node.feature, node.threshold)},
                 {"at_most", node.left},
                 {"above", node.left + 1},
                 {"missing", node.left + node.missing_goes_right}});
  }
  return object;
}

Json json_of(const RuleList& form, const Graph& graph) {
  Json rules = Json::array();
  for (const Rule& rule : form.rules()) {
    Json conditions;
    for (const auto& [feature, threshold, above, holds_if_missing] : rule.conditions) {
      conditions.push_back({{"feature", feature_name(graph, feature)},
                            {above ? "above" : "at_most", natural_value(graph, feature, threshold)},
                            {"holds_if_missing", holds_if_missing}});
    }
    rules.push_back({{"conditions", std::move(conditions)}, {"margin", rule.value}});
  }
  return {{"form", "rules"}, {"rules", std::move(rules)}, {"otherwise", form.otherwise()}};
}

Json json_of(const Linear& form, const Graph& graph) {
  Json terms = Json::array();
  for (size_t i = 0; i < form.feature_count(); ++i) {
    if (form.weights()[i] == 0) continue;
    terms.emplace_back(feature_json(graph, i))
        .update({{"weight", form.weights()[i]},
                 {"center", natural_value(graph, i, form.centers()[i])}});
  }
  return {{"form", "linear"}, {"bias", form.bias()}, {"terms", std::move(terms)}};
}

Json json_of(const KernelMachine& form, const Graph& /*graph*/) {
  return {{"form", "kernel"}, {"support_vectors", form.weights().size()}};
}

Json json_of(const Axis& axis, const Graph& graph) {
  Json edges = Json::array();
  for (const float edge : axis.edges) edges.push_back(natural_value(graph, axis.feature, edge));
  return {{"feature", feature_name(graph, axis.feature)}, {"edges", std::move(edges)}};
}

Json json_of(const TableSum& form, const Graph& graph) {
  Json tables = Json::array();
  for (const LookupTable& table : form.tables()) {
    Json& item = tables.emplace_back(json_of(table.axis, graph));
    if (table.given) item["given"] = json_of(*table.given, graph);
    item["values"] = table.values;
  }
  return {{"form", "tables"}, {"bias", form.bias()}, {"tables", std::move(tables)}};
}

Json curve_json(const Standardiser& standard, const Graph& graph, size_t feature) {
  Json curve{{"mean", natural_value(graph, feature, standard.centers[feature])}};
  put(curve, "spread", 1.0 / standard.scales[feature]);
  return curve;
}

Json json_of(const Gaussians& form, const Graph& graph) {
  Json curves = Json::array();
  for (size_t i = 0; i < form.feature_count(); ++i) {
    curves.emplace_back(feature_json(graph, i))
        .update({{"benign", curve_json(form.benign(), graph, i)},
                 {"malicious", curve_json(form.malicious(), graph, i)}});
  }
  return {{"form", "gaussians"}, {"curves", std::move(curves)}};
}

Json json_of(const Perceptron& form, const Graph& graph) {
  Json object{{"form", "perceptron"}, {"bias", form.bias()}};
  for (size_t i = 0; i < form.feature_count(); ++i) {
    object["inputs"]
        .emplace_back(feature_json(graph, i))
        .update(curve_json(form.standard(), graph, i));
  }
  for (const auto& [weights, bias, output] : form.units()) {
    object["units"].push_back({{"weights", weights}, {"bias", bias}, {"output", output}});
  }
  return object;
}

Json json_of(const Lstm& form, const Graph& /*graph*/) {
  return {{"form", "lstm"}, {"hidden", form.hidden()}, {"parameters", form.parameters().size()}};
}

}  // namespace

Json form_json(const Form& form, const Graph& graph) {
  return std::visit([&](const auto& concrete) { return json_of(concrete, graph); }, form.variant());
}

}  // namespace telltale
