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
          {unpack<float>(value.at("centers")), unpack<float>(value.at("scales"))},
          std::move(vectors),
          std::move(weights),
          value.at("bias")};
}

Form::Variant to_variant(const Value& value, size_t feature_count) {
  const std::string name = value.at("form");
  if (name == "trees") return to_trees(value, feature_count);
  if (name == "linear") return to_linear(value);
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
