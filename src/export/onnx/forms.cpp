#include "export/onnx/forms.h"

#include <algorithm>
#include <cmath>

#include "models/lstm/chunks.h"

namespace telltale::exporting::onnx {
namespace {

Tensor doubles(const Tensor& beside, std::span<const float> values, Ints shape = {}) {
  return beside.network->constant(std::vector<double>(values.begin(), values.end()),
                                  std::move(shape));
}

Tensor product(const Tensor& a, const Tensor& b) { return call("MatMul", {a, b}); }
Tensor transposed(const Tensor& a, const Ints& order) {
  return call("Transpose", {a}, {{"perm", order}});
}

/// For each window.
Tensor constant_margin(const Tensor& features, double margin) {
  return call("Expand", {margin, shape_of({length(features, 0)})});
}

/// `Standardiser::clipped`, rounded as there, and then in doubles.
Tensor standardised(const Standardiser& standard, const Tensor& features) {
  Network& network = *features.network;
  const Tensor scaled = cast(
      (features - network.constant(standard.centers)) * network.constant(standard.scales), kDouble);
  return where(is_number(scaled), clamp(scaled, -Standardiser::kClip, Standardiser::kClip), 0);
}

Tensor margin(const TreeEnsemble& form, const Tensor& features) {
  if (form.trees().empty()) return constant_margin(features, form.bias());
  Ints trees, nodes, tested, lefts, rights, missing_goes_left, leaf_trees, leaves;
  std::vector<float> thresholds, values;
  std::vector<std::string> modes;
  for (int64_t tree = 0; tree < std::ssize(form.trees()); ++tree) {
    for (int64_t id = 0; id < std::ssize(form.trees()[tree]); ++id) {
      const TreeNode& node = form.trees()[tree][id];
      trees.push_back(tree);
      nodes.push_back(id);
      modes.emplace_back(node.is_leaf() ? "LEAF" : "BRANCH_LEQ");
      tested.push_back(node.is_leaf() ? 0 : node.feature);
      thresholds.push_back(node.is_leaf() ? 0 : node.threshold);
      lefts.push_back(node.left);
      rights.push_back(node.is_leaf() ? 0 : node.left + 1);
      missing_goes_left.push_back(!node.is_leaf() && !node.missing_goes_right);
      if (!node.is_leaf()) continue;
      leaf_trees.push_back(tree);
      leaves.push_back(id);
      values.push_back(node.value);
    }
  }
  const Tensor sums = call("ai.onnx.ml.TreeEnsembleRegressor", {features},
                           {{"n_targets", 1},
                            {"nodes_treeids", trees},
                            {"nodes_nodeids", nodes},
                            {"nodes_modes", modes},
                            {"nodes_featureids", tested},
                            {"nodes_values", thresholds},
                            {"nodes_truenodeids", lefts},
                            {"nodes_falsenodeids", rights},
                            {"nodes_missing_value_tracks_true", missing_goes_left},
                            {"target_treeids", leaf_trees},
                            {"target_nodeids", leaves},
                            {"target_ids", Ints(leaves.size())},
                            {"target_weights", values}});
  return reshape(cast(sums, kDouble), {-1}) + form.bias();
}

Tensor margin(const Linear& form, const Tensor& features) {
  const Tensor offsets = cast(features, kDouble) - doubles(features, form.centers());
  return product(where(is_number(offsets), offsets, 0), doubles(features, form.weights())) +
         form.bias();
}

Tensor margin(const KernelMachine& form, const Tensor& features) {
  const int64_t count = std::ssize(form.weights());
  if (count == 0) return constant_margin(features, form.bias());
  std::vector<float> by_feature;
  std::vector<double> squares(count);
  for (size_t feature = 0; feature < form.feature_count(); ++feature) {
    for (int64_t i = 0; i < count; ++i) {
      by_feature.push_back(form.standard().clipped(form.vectors().row(i), feature));
      squares[i] += double{by_feature.back()} * by_feature.back();
    }
  }
  const Tensor point = standardised(form.standard(), features);
  const Tensor dots =
      product(point, doubles(features, by_feature, {std::ssize(by_feature) / count, count}));
  const SvmKernel& kernel = form.kernel();
  const Tensor likeness =
      kernel.shape == SvmKernel::Shape::kRbf
          ? call("Exp", {kernel.gamma * (2 * dots - reshape(sum(point * point, 1), {0, 1}) -
                                         features.network->constant(squares))})
          : call("Pow", {kernel.gamma * dots + 1, static_cast<double>(kernel.degree)});
  return product(likeness, doubles(features, form.weights())) + form.bias();
}

/// A short rule repeats its last condition, so that all have one length.
Tensor margin(const RuleList& form, const Tensor& features) {
  if (form.rules().empty()) return constant_margin(features, form.otherwise());
  size_t longest = 0;
  for (const Rule& rule : form.rules()) longest = std::max(longest, rule.conditions.size());
  Ints tested;
  std::vector<float> thresholds, values;
  std::vector<uint8_t> wants_above, missing_is_above;
  for (const Rule& rule : form.rules()) {
    values.push_back(rule.value);
    for (size_t i = 0; i < longest; ++i) {
      const Condition& condition = rule.conditions[std::min(i, rule.conditions.size() - 1)];
      tested.push_back(condition.feature);
      thresholds.push_back(condition.threshold);
      wants_above.push_back(condition.above);
      missing_is_above.push_back(condition.holds_if_missing == condition.above);
    }
  }
  Network& network = *features.network;
  const Ints shape{std::ssize(values), static_cast<int64_t>(longest)};
  const Tensor value = gather(features, network.constant(tested, shape), 1);
  const Tensor is_above = (value > network.constant(thresholds, shape)) |
                          ((!is_number(value)) & network.constant(missing_is_above, shape));
  const Tensor failures =
      sum(cast(call("Xor", {is_above, network.constant(wants_above, shape)}), kFloat), 2);
  // Of equals, ArgMin gives the first.
  const Tensor first = call("ArgMin", {failures}, {{"axis", 1}, {"keepdims", 0}});
  const Tensor fewest = call("ReduceMin", {failures}, {{"axes", Ints{1}}, {"keepdims", 0}});
  return where(cast(fewest, kDouble) > 0, form.otherwise(),
               gather(doubles(features, values), first, 0));
}

/// By window and axis.
Tensor slots_of(const std::vector<Axis>& axes, const Tensor& features) {
  size_t most = 1;
  for (const Axis& axis : axes) most = std::max(most, axis.edges.size());
  Ints tested;
  std::vector<float> edges, slots_of_missing;
  for (const Axis& axis : axes) {
    tested.push_back(axis.feature);
    edges.insert(edges.end(), axis.edges.begin(), axis.edges.end());
    edges.resize(tested.size() * most, HUGE_VALF);
    slots_of_missing.push_back(static_cast<float>(axis.slots() - 1));
  }
  Network& network = *features.network;
  const Tensor value = gather(features, network.constant(tested), 1);
  const Tensor is_above = reshape(value, {0, 0, 1}) >
                          network.constant(edges, {std::ssize(axes), static_cast<int64_t>(most)});
  return cast(
      where(is_number(value), sum(cast(is_above, kFloat), 2), network.constant(slots_of_missing)),
      kInt64);
}

Tensor margin(const TableSum& form, const Tensor& features) {
  if (form.tables().empty()) return constant_margin(features, form.bias());
  std::vector<Axis> columns, rows;
  Ints starts, strides;
  std::vector<float> values;
  for (const LookupTable& table : form.tables()) {
    columns.push_back(table.axis);
    rows.push_back(table.given.value_or(table.axis));
    strides.push_back(table.given ? static_cast<int64_t>(table.axis.slots()) : 0);
    starts.push_back(std::ssize(values));
    values.insert(values.end(), table.values.begin(), table.values.end());
  }
  Network& network = *features.network;
  const Tensor places = network.constant(starts) +
                        slots_of(rows, features) * network.constant(strides) +
                        slots_of(columns, features);
  return sum(gather(doubles(features, values), places, 0), 1) + form.bias();
}

Tensor margin(const Gaussians& form, const Tensor& features) {
  const Tensor benign = standardised(form.benign(), features);
  const Tensor malicious = standardised(form.malicious(), features);
  const Tensor terms =
      doubles(features, form.offsets()) + (benign * benign - malicious * malicious) / 2;
  return sum(where(is_number(features), terms, 0), 1);
}

Tensor margin(const Perceptron& form, const Tensor& features) {
  if (form.units().empty()) return constant_margin(features, form.bias());
  std::vector<float> weights, biases, outputs;
  for (const Perceptron::Unit& unit : form.units()) {
    weights.insert(weights.end(), unit.weights.begin(), unit.weights.end());
    biases.push_back(unit.bias);
    outputs.push_back(unit.output);
  }
  const Tensor by_unit =
      doubles(features, weights, {std::ssize(biases), static_cast<int64_t>(form.feature_count())});
  const Tensor sums =
      product(standardised(form.standard(), features), transposed(by_unit, {1, 0})) +
      doubles(features, biases);
  return product(call("Sigmoid", {sums}), doubles(features, outputs)) + form.bias();
}

/// Some rows of the weights as ONNX has them: by unit, with the gates in another order.
std::vector<float> by_gate(const lstm::Weights& weights, size_t first_source, size_t sources) {
  constexpr std::array<size_t, lstm::kGates> kInputOutputForgetCandidate{0, 3, 1, 2};
  std::vector<float> values;
  for (const size_t gate : kInputOutputForgetCandidate) {
    for (size_t unit = 0; unit < weights.hidden; ++unit) {
      for (size_t source = first_source; source < first_source + sources; ++source)
        values.push_back(weights.values[source * weights.width() + gate * weights.hidden + unit]);
    }
  }
  return values;
}

/// `chunks` are by step, chunk, window and feature. The result has units in place of features.
Tensor hidden_states(const lstm::Weights& weights, const Tensor& chunks) {
  Network& network = *chunks.network;
  const auto features = static_cast<int64_t>(weights.features);
  const auto hidden = static_cast<int64_t>(weights.hidden);
  const auto width = static_cast<int64_t>(weights.width());
  std::vector<float> biases = by_gate(weights, features + hidden, 1);
  biases.resize(2 * width);
  const Tensor states =
      call("LSTM",
           {reshape(chunks, {0, -1, features}),
            network.constant(by_gate(weights, 0, features), {1, width, features}),
            network.constant(by_gate(weights, features, hidden), {1, width, hidden}),
            network.constant(biases, {1, 2 * width})},
           {{"hidden_size", hidden}});
  return cast(states, kDouble);
}

/// All chunks of all windows run side by side, as one batch. See `lstm::Chunk` and `lstm::Pool`.
Tensor margin(const Lstm& form, const Tensor& features) {
  constexpr auto kLead = static_cast<double>(lstm::kLeadSteps);
  const Tensor steps = cast(length(features, 1), kDouble);
  const Tensor firsts =
      call("Range", {0, call("Max", {steps - kLead, 1}), static_cast<double>(lstm::kChunkStride)});
  const Tensor within = reshape(
      call("Range", {0, call("Min", {steps, static_cast<double>(lstm::kChunkSteps)}), 1}), {-1, 1});
  const Tensor at = within + firsts;
  const Tensor counts = reshape((at < steps) & (equal(firsts, 0) | !(within < kLead)), {-1, 1});

  const Tensor by_step =
      transposed(cast(standardised(form.standard(), features), kFloat), {1, 0, 2});
  const Tensor states =
      hidden_states(form.weights(), gather(by_step, cast(where(at < steps, at, 0), kInt64), 0));
  const auto head = [&](size_t which) {
    const Tensor weights =
        doubles(features, form.weights().heads().subspan(which * form.hidden(), form.hidden()));
    return call("Reshape",
                {product(states, weights), shape_of({length(counts, 0), length(features, 0)})});
  };
  const Tensor peaks = head(0);
  const Tensor top =
      call("ReduceMax", {where(counts, peaks, -HUGE_VAL)}, {{"axes", Ints{0}}, {"keepdims", 0}});
  const Tensor odds = sum(where(counts, call("Exp", {peaks - top}), 0), 0);
  return top + call("Log", {odds / steps}) + sum(where(counts, head(1), 0), 0) / steps +
         form.weights().bias();
}

}  // namespace

Tensor margin_of(const Form& form, const Tensor& features) {
  return std::visit([&](const auto& concrete) { return margin(concrete, features); },
                    form.variant());
}

}  // namespace telltale::exporting::onnx
