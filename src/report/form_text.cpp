#include "report/form_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/first_of.h"
#include "features/wording.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kMostRules = 12;
constexpr size_t kMostNodes = 41;
constexpr size_t kMostFeatures = 12;
constexpr size_t kMostTables = 3;
constexpr size_t kMostRanges = 12;
constexpr size_t kMostGivenRanges = 5;

std::string cut_short(size_t all, size_t shown, std::string_view thing) {
  if (all <= shown) return "";
  return fmt::format("  and {}: --json gives all\n",
                     counted(all - shown, fmt::format("more {}", thing)));
}

std::string leaning(double margin) {
  return fmt::format("{} ({:+.2f})", margin > 0 ? "malicious" : "benign", margin);
}

std::string number(const Graph& graph, size_t feature, double value) {
  return short_number(natural_value(graph, feature, value));
}

/// The name of what a weight or a spread applies to.
std::string scaled_name(const Graph& graph, size_t feature) {
  const std::string name = feature_name(graph, feature);
  return is_on_log_scale(graph, feature) ? fmt::format("log({})", name) : name;
}

std::string condition_text(const Condition& condition, const Graph& graph) {
  return fmt::format(
      "{} {} {}", printable(feature_name(graph, condition.feature)),
      condition.above ? ">" : "<=", number(graph, condition.feature, condition.threshold));
}

/// A row for each of the strongest features, by `cells_of(feature)`.
template <typename CellsOf>
std::string strongest_features(TextTable table, const std::vector<double>& strengths,
                               CellsOf cells_of) {
  std::vector<size_t> order(strengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](size_t feature) { return !(strengths[feature] > 0); });
  std::ranges::stable_sort(order, {}, [&](size_t feature) { return -strengths[feature]; });
  for (const size_t feature : first_of(order, kMostFeatures)) table.add(cells_of(feature));
  return table.str("  ") + cut_short(order.size(), kMostFeatures, "feature");
}

size_t leaves_below(const Tree& tree, uint32_t top) {
  std::vector<uint32_t> nodes{top};
  for (size_t i = 0; i < nodes.size(); ++i) {
    const uint32_t left = tree[nodes[i]].left;
    if (left != 0) nodes.insert(nodes.end(), {left, left + 1});
  }
  return (nodes.size() + 1) / 2;
}

/// Trees are stored breadth first, so the first nodes are the top of the tree.
std::string branches_text(const Tree& tree, const TreeNode& node, const Graph& graph,
                          const std::string& indent) {
  std::string text;
  for (const bool above : {false, true}) {
    const TreeNode& child = tree[node.left + above];
    text += indent + condition_text({node.feature, node.threshold, above}, graph);
    if (child.is_leaf()) {
      text += fmt::format(": {}\n", leaning(child.value));
    } else if (child.left + 1 < kMostNodes) {
      text += '\n' + branches_text(tree, child, graph, indent + "|  ");
    } else {
      text += fmt::format(": {} more leaves\n", leaves_below(tree, node.left + above));
    }
  }
  return text;
}

std::string describe(const TreeEnsemble& form, const Graph& graph) {
  if (form.trees().size() != 1) return counted(form.trees().size(), "tree") + '\n';
  const Tree& tree = form.trees()[0];
  if (tree[0].is_leaf()) return fmt::format("a tree of one leaf: {}\n", leaning(tree[0].value));
  return fmt::format("a tree of {} leaves{}\n{}", leaves_below(tree, 0),
                     tree.size() > kMostNodes ? ", cut short here: --json gives all" : "",
                     branches_text(tree, tree[0], graph, "  "));
}

std::string describe(const RuleList& form, const Graph& graph) {
  const std::span<const Rule> rules = form.rules();
  std::string text = counted(rules.size(), "rule") + ", of which the first that holds decides\n";
  for (const Rule& rule : first_of(rules, kMostRules)) {
    std::vector<std::string> conditions;
    conditions.reserve(rule.conditions.size());
    for (const Condition& one : rule.conditions) conditions.push_back(condition_text(one, graph));
    text += fmt::format("  if {}: {}\n", fmt::join(conditions, " and "), leaning(rule.value));
  }
  return text + cut_short(rules.size(), kMostRules, "rule") +
         fmt::format("  otherwise: {}\n", leaning(form.otherwise()));
}

std::string describe(const Linear& form, const Graph& graph) {
  std::vector<double> sizes;
  for (const float weight : form.weights()) sizes.push_back(std::abs(weight));
  return fmt::format("{:+.3g}, plus each weight times its feature's distance from the center\n",
                     form.bias()) +
         strongest_features(TextTable({"feature", ">weight", ">center"}), sizes, [&](size_t i) {
           return std::vector{scaled_name(graph, i), fmt::format("{:+.3g}", form.weights()[i]),
                              number(graph, i, form.centers()[i])};
         });
}

std::string describe(const KernelMachine& form, const Graph& /*graph*/) {
  return counted(form.weights().size(), "support vector") + '\n';
}

std::string range_text(const Axis& axis, size_t range, const Graph& graph) {
  if (axis.edges.empty()) return "any";
  if (range == axis.edges.size()) return "> " + number(graph, axis.feature, axis.edges.back());
  return "<= " + number(graph, axis.feature, axis.edges[range]);
}

std::string table_text(const LookupTable& table, const Graph& graph) {
  const size_t ranges = table.axis.slots() - 1;
  const size_t given_ranges = table.given ? table.given->slots() - 1 : 1;
  const size_t columns = std::min(given_ranges, kMostGivenRanges);
  std::string text = "  " + printable(feature_name(graph, table.axis.feature));
  if (table.given) text += ", given " + printable(feature_name(graph, table.given->feature));
  std::vector<std::string> headings{""};
  for (size_t column = 0; column < columns; ++column) {
    headings.push_back('>' + (table.given ? range_text(*table.given, column, graph) : "margin"));
  }
  TextTable rows(headings);
  for (size_t range = 0; range < std::min(ranges, kMostRanges); ++range) {
    std::vector cells{range_text(table.axis, range, graph)};
    for (size_t column = 0; column < columns; ++column) {
      cells.push_back(fmt::format("{:+.2f}", table.values[column * table.axis.slots() + range]));
    }
    rows.add(cells);
  }
  return text + '\n' + rows.str("    ") +
         cut_short(ranges * given_ranges, std::min(ranges, kMostRanges) * columns, "value");
}

std::string describe(const TableSum& form, const Graph& graph) {
  const std::span<const LookupTable> tables = form.tables();
  std::string text =
      tables.size() == 1 ? "one table" : "the sum of " + counted(tables.size(), "table");
  text += "; above 0 is towards malice\n";
  for (const LookupTable& table : first_of(tables, kMostTables)) {
    text += table_text(table, graph);
  }
  return text + cut_short(tables.size(), kMostTables, "table");
}

std::string describe(const Gaussians& form, const Graph& graph) {
  const Standardiser& benign = form.benign();
  const Standardiser& malicious = form.malicious();
  std::vector<double> separations;
  separations.reserve(form.feature_count());
  for (size_t i = 0; i < form.feature_count(); ++i) {
    separations.push_back(std::abs(malicious.centers[i] - benign.centers[i]) /
                          std::hypot(1.0 / benign.scales[i], 1.0 / malicious.scales[i]));
  }
  const auto curve = [&](const Standardiser& one, size_t i) {
    const double spread = 1.0 / one.scales[i];
    return fmt::format("{} ({} to {})", number(graph, i, one.centers[i]),
                       number(graph, i, one.centers[i] - spread),
                       number(graph, i, one.centers[i] + spread));
  };
  return "a normal curve for each feature and class: its mean, and one deviation each way\n" +
         strongest_features(
             TextTable({"feature", "benign", "malicious"}), separations, [&](size_t i) {
               return std::vector{feature_name(graph, i), curve(benign, i), curve(malicious, i)};
             });
}

std::string strongest_inputs(const std::vector<double>& strengths,
                             const std::function<std::string(size_t)>& name_of) {
  const double total = std::accumulate(strengths.begin(), strengths.end(), 0.0);
  return strongest_features(
      TextTable({"input", ">share of the weights"}), strengths, [&](size_t i) {
        return std::vector{name_of(i), fmt::format("{:.1f}%", 100 * strengths[i] / total)};
      });
}

/// Inputs are ranked by Garson's measure: the sizes of the weights on all paths to the output.
std::string describe(const Perceptron& form, const Graph& graph) {
  std::vector<double> strengths(form.feature_count());
  for (const Perceptron::Unit& unit : form.units()) {
    for (size_t i = 0; i < strengths.size(); ++i)
      strengths[i] += std::abs(unit.weights[i] * unit.output);
  }
  return fmt::format("a network of {}, {} and one output\n", counted(strengths.size(), "input"),
                     counted(form.units().size(), "sigmoid unit")) +
         strongest_inputs(strengths, [&](size_t i) { return scaled_name(graph, i); });
}

std::string describe(const Lstm& form, const Graph& graph) {
  std::vector<double> strengths(form.feature_count());
  for (size_t i = 0; i < strengths.size(); ++i) {
    for (const float weight : form.weights().input(i)) strengths[i] += std::abs(weight);
  }
  return fmt::format("an LSTM of {} and {}, pooled over time\n", counted(strengths.size(), "input"),
                     counted(form.hidden(), "hidden unit")) +
         strongest_inputs(strengths, [&](size_t i) { return step_feature_name(graph, i); });
}

}  // namespace

std::string form_text(const Form& form, const Graph& graph) {
  return std::visit([&](const auto& concrete) { return describe(concrete, graph); },
                    form.variant());
}

}  // namespace telltale
