#include <algorithm>
#include <deque>

#include "models/document.h"

namespace telltale::document {
namespace {

/// Trees are stored breadth first, so that a node's place follows from the nodes before it.
/// A test is 0 in a leaf; else twice (feature + 1), plus 1 if missing values go right.
Value from(const TreeEnsemble& form) {
  std::vector<uint16_t> tests;
  std::vector<float> values;
  std::vector<float> thresholds;  // Of the nodes that are not leaves.
  for (const Tree& tree : form.trees()) {
    for (std::deque<uint32_t> queue{0}; !queue.empty(); queue.pop_front()) {
      const TreeNode& node = tree[queue.front()];
      values.push_back(node.value);
      tests.push_back(node.is_leaf() ? 0 : 2 * (node.feature + 1) + node.missing_goes_right);
      if (node.is_leaf()) continue;
      thresholds.push_back(node.threshold);
      queue.insert(queue.end(), {node.left, node.left + 1});
    }
  }
  return {{"form", "trees"},
          {"bias", form.bias()},
          {"tests", pack(tests)},
          {"values", pack(values)},
          {"thresholds", pack(thresholds)}};
}

size_t first_tree_size(std::span<const uint16_t> tests) {
  size_t size = 1;
  for (size_t i = 0; i < size; ++i) {
    if (i == tests.size()) throw Error("a tree is cut short");
    size += 2 * static_cast<size_t>(tests[i] != 0);
  }
  return size;
}

TreeEnsemble to_trees(const Value& value, size_t feature_count) {
  const auto tests = unpack<uint16_t>(value.at("tests"));
  const auto values = unpack<float>(value.at("values"));
  auto thresholds = unpack<float>(value.at("thresholds"));
  const size_t splits = tests.size() - std::ranges::count(tests, 0);
  if (values.size() != tests.size() || thresholds.size() != splits) {
    throw Error("the trees' arrays differ in length");
  }
  thresholds.push_back(0);  // For the last leaves to read.

  // Leaves come in no order that a predictor could learn, so nothing here branches on them.
  std::vector<Tree> trees;
  for (size_t next = 0, next_threshold = 0; next < tests.size();) {
    Tree& tree = trees.emplace_back(first_tree_size(std::span(tests).subspan(next)));
    uint32_t next_left = 1;
    for (TreeNode& node : tree) {
      const uint32_t test = tests[next];
      const uint32_t is_split = test != 0;
      node = {next_left * is_split, test / 2 - is_split, thresholds[next_threshold] * is_split,
              test % 2 == 1, values[next++]};
      next_left += 2 * is_split;
      next_threshold += is_split;
    }
  }
  return {std::move(trees), feature_count, value.at("bias")};
}

Value from(const Linear& form) {
  return {{"form", "linear"},
          {"bias", form.bias()},
          {"weights", pack(form.weights())},
          {"centers", pack(form.centers())}};
}

Linear to_linear(const Value& value) {
  return {unpack<float>(value.at("weights")), unpack<float>(value.at("centers")), value.at("bias")};
}

Value from(const Standardiser& standard) {
  return {{"centers", pack(standard.centers)}, {"scales", pack(standard.scales)}};
}

Standardiser to_standardiser(const Value& value) {
  return {unpack<float>(value.at("centers")), unpack<float>(value.at("scales"))};
}

Value from(const KernelMachine& form) {
  std::vector<float> vectors;
  for (size_t i = 0; i < form.vectors().rows(); ++i) {
    std::ranges::copy(form.vectors().row(i), std::back_inserter(vectors));
  }
  return {{"form", form.kernel().shape == SvmKernel::Shape::kRbf ? "rbf" : "polynomial"},
          {"gamma", form.kernel().gamma},
          {"degree", form.kernel().degree},
          {"centers", pack(form.standard().centers)},
          {"scales", pack(form.standard().scales)},
          {"vectors", pack(vectors)},
          {"weights", pack(form.weights())},
          {"bias", form.bias()}};
}

KernelMachine to_kernel_machine(const Value& value, SvmKernel::Shape shape, size_t feature_count) {
  const auto numbers = unpack<float>(value.at("vectors"));
  auto weights = unpack<float>(value.at("weights"));
  if (numbers.size() != weights.size() * feature_count) {
    throw Error("the support vectors do not fit the features");
  }
  Matrix vectors(feature_count);
  while (vectors.rows() < weights.size()) {
    vectors.append(std::span(numbers).subspan(vectors.rows() * feature_count, feature_count));
  }
  return {{shape, value.at("gamma"), value.at("degree")},
          to_standardiser(value),
          std::move(vectors),
          std::move(weights),
          value.at("bias")};
}

/// A condition's test is four times its feature, plus 2 if it asks for a greater value, plus 1 if
/// it holds for a missing one.
Value from(const RuleList& form) {
  Value rules = Value::array();
  for (const Rule& rule : form.rules()) {
    std::vector<uint32_t> tests;
    std::vector<float> thresholds;
    for (const Condition& condition : rule.conditions) {
      tests.push_back(4 * condition.feature + 2 * condition.above + condition.holds_if_missing);
      thresholds.push_back(condition.threshold);
    }
    rules.push_back(
        {{"tests", pack(tests)}, {"thresholds", pack(thresholds)}, {"value", rule.value}});
  }
  return {{"form", "rules"}, {"rules", std::move(rules)}, {"otherwise", form.otherwise()}};
}

RuleList to_rules(const Value& value, size_t feature_count) {
  std::vector<Rule> rules;
  for (const Value& item : value.at("rules")) {
    const auto tests = unpack<uint32_t>(item.at("tests"));
    const auto thresholds = unpack<float>(item.at("thresholds"));
    if (tests.size() != thresholds.size()) throw Error("a rule's arrays differ in length");
    Rule& rule = rules.emplace_back(Rule{.value = item.at("value")});
    for (size_t i = 0; i < tests.size(); ++i) {
      rule.conditions.push_back(
          {tests[i] / 4, thresholds[i], tests[i] % 4 >= 2, tests[i] % 2 == 1});
    }
  }
  return {std::move(rules), value.at("otherwise"), feature_count};
}

Value from(const Axis& axis) { return {{"feature", axis.feature}, {"edges", pack(axis.edges)}}; }

Axis to_axis(const Value& value) { return {value.at("feature"), unpack<float>(value.at("edges"))}; }

Value from(const TableSum& form) {
  Value tables = Value::array();
  for (const LookupTable& table : form.tables()) {
    tables.push_back({{"axis", from(table.axis)}, {"values", pack(table.values)}});
    if (table.given) tables.back()["given"] = from(*table.given);
  }
  return {{"form", "tables"}, {"tables", std::move(tables)}, {"bias", form.bias()}};
}

TableSum to_tables(const Value& value, size_t feature_count) {
  std::vector<LookupTable> tables;
  for (const Value& item : value.at("tables")) {
    tables.push_back({to_axis(item.at("axis")), {}, unpack<float>(item.at("values"))});
    if (item.contains("given")) tables.back().given = to_axis(item.at("given"));
  }
  return {std::move(tables), value.at("bias"), feature_count};
}

Value from(const Gaussians& form) {
  return {{"form", "gaussians"},
          {"benign", from(form.benign())},
          {"malicious", from(form.malicious())}};
}

Gaussians to_gaussians(const Value& value) {
  return {to_standardiser(value.at("benign")), to_standardiser(value.at("malicious"))};
}

Value from(const Perceptron& form) {
  Value units = Value::array();
  for (const Perceptron::Unit& unit : form.units()) {
    units.push_back(
        {{"weights", pack(unit.weights)}, {"bias", unit.bias}, {"output", unit.output}});
  }
  return {{"form", "perceptron"},
          {"standard", from(form.standard())},
          {"units", std::move(units)},
          {"bias", form.bias()}};
}

Perceptron to_perceptron(const Value& value) {
  std::vector<Perceptron::Unit> units;
  for (const Value& item : value.at("units")) {
    units.push_back({unpack<float>(item.at("weights")), item.at("bias"), item.at("output")});
  }
  return {to_standardiser(value.at("standard")), std::move(units), value.at("bias")};
}

Value from(const Lstm& form) {
  return {{"form", "lstm"},
          {"standard", from(form.standard())},
          {"hidden", form.hidden()},
          {"parameters", pack(std::vector(form.parameters().begin(), form.parameters().end()))}};
}

Lstm to_lstm(const Value& value) {
  return {to_standardiser(value.at("standard")), value.at("hidden"),
          unpack<float>(value.at("parameters"))};
}

Form::Variant to_variant(const Value& value, size_t feature_count) {
  const std::string name = value.at("form");
  if (name == "trees") return to_trees(value, feature_count);
  if (name == "linear") return to_linear(value);
  if (name == "rules") return to_rules(value, feature_count);
  if (name == "tables") return to_tables(value, feature_count);
  if (name == "gaussians") return to_gaussians(value);
  if (name == "perceptron") return to_perceptron(value);
  if (name == "lstm") return to_lstm(value);
  if (name == "rbf") return to_kernel_machine(value, SvmKernel::Shape::kRbf, feature_count);
  if (name == "polynomial") {
    return to_kernel_machine(value, SvmKernel::Shape::kPolynomial, feature_count);
  }
  throw Error("unknown form '" + name + "'");
}

}  // namespace

Value from_form(const Form& form) {
  return std::visit([](const auto& concrete) { return from(concrete); }, form.variant());
}

Form to_form(const Value& value, size_t feature_count) {
  Form form(to_variant(value, feature_count));
  if (form.feature_count() != feature_count) throw Error("a form does not fit the features");
  return form;
}

}  // namespace telltale::document
