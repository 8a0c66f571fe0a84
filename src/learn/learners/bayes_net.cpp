#include "learn/learners/bayes_net.h"

#include <algorithm>
#include <numeric>

#include "learn/learners/discretise.h"

namespace telltale {
namespace {

/// Features that repeat each other are about equally telling, so parents are sought close by.
constexpr size_t kMostParentsTried = 24;
/// Added to each count of a table.
constexpr double kPriorCount = 0.5;

struct Variable {
  Axis axis;
  double gain = 0;
  std::vector<uint8_t> slots;  ///< Of each row.
};

/// The features that tell something, the most telling first.
std::vector<Variable> variables_of(const Examples& examples) {
  const Bins bins(examples.rows);
  const std::vector<BinCounts> counts = count_classes(bins, examples.labels);
  std::vector<Variable> variables;
  for (uint32_t feature = 0; feature < counts.size(); ++feature) {
    const auto [last_bins, gain] = discretise(counts[feature]);
    if (last_bins.empty()) continue;
    Variable& variable = variables.emplace_back(Variable{{feature}, gain});
    std::array<uint8_t, Bins::kMissingBin + 1> slot_of{};
    for (const uint8_t bin : last_bins) {
      variable.axis.edges.push_back(bins.edges(feature)[bin]);
      std::fill(slot_of.begin() + bin + 1, slot_of.end(), variable.axis.edges.size());
    }
    ++slot_of[Bins::kMissingBin];
    variable.slots.resize(examples.labels.size());
    for (size_t row = 0; row < variable.slots.size(); ++row) {
      variable.slots[row] = slot_of[bins.row(row)[feature]];
    }
  }
  std::ranges::stable_sort(variables, std::greater(), &Variable::gain);
  return variables;
}

/// How often a variable lies in each range, by class and by the slot of its other parent.
class Family {
 public:
  Family(const Variable& child, const Variable* parent, std::span<const uint8_t> labels)
      : child_(&child),
        parent_(parent),
        width_(child.axis.slots()),
        counts_((parent != nullptr ? parent->axis.slots() : 1) * 2 * width_) {
    for (size_t row = 0; row < labels.size(); ++row) {
      const size_t given = parent != nullptr ? parent->slots[row] : 0;
      ++counts_[(2 * given + labels[row]) * width_ + child.slots[row]];
    }
  }

  /// K2's score: the logarithm of the data's probability, were all tables equally likely.
  double score(std::span<const double> log_factorials) const {
    const size_t ranges = width_ - 1;
    double sum = 0;
    for (size_t line = 0; line < counts_.size() / width_; ++line) {
      sum += log_factorials[ranges - 1] - log_factorials[rows_in(line) + ranges - 1];
      for (const uint32_t count : present(line)) sum += log_factorials[count];
    }
    return sum;
  }

  /// `alone` is the family without a second parent, which serves where that one is missing.
  LookupTable table(const Family& alone) const {
    LookupTable table{child_->axis};
    if (parent_ != nullptr) {
      table.given = parent_->axis;
      for (size_t given = 0; given + 1 < parent_->axis.slots(); ++given)
        append(given, table.values);
    }
    alone.append(0, table.values);
    return table;
  }

 private:
  std::span<const uint32_t> present(size_t line) const {
    return std::span(counts_).subspan(line * width_, width_ - 1);
  }
  size_t rows_in(size_t line) const {
    const auto counts = present(line);
    return std::accumulate(counts.begin(), counts.end(), size_t{0});
  }
  double probability(size_t line, size_t range) const {
    return (present(line)[range] + kPriorCount) / (rows_in(line) + kPriorCount * (width_ - 1));
  }
  void append(size_t given, std::vector<float>& values) const {
    for (size_t range = 0; range + 1 < width_; ++range) {
      values.push_back(std::log(probability(2 * given + 1, range) / probability(2 * given, range)));
    }
    values.push_back(0);
  }

  const Variable* child_;
  const Variable* parent_;
  size_t width_;
  std::vector<uint32_t> counts_;
};

}  // namespace

TableSum fit_bayes_net(const Examples& examples) {
  const std::vector<Variable> variables = variables_of(examples);
  std::vector<double> log_factorials{0};
  for (size_t n = 1; n < examples.labels.size() + Bins::kMissingBin; ++n) {
    log_factorials.push_back(log_factorials.back() + std::log(n));
  }

  std::vector<LookupTable> tables;
  for (size_t child = 0; child < variables.size(); ++child) {
    const Family alone(variables[child], nullptr, examples.labels);
    Family best = alone;
    double best_score = alone.score(log_factorials);
    for (size_t parent = child - std::min(child, kMostParentsTried); parent < child; ++parent) {
      Family family(variables[child], &variables[parent], examples.labels);
      const double score = family.score(log_factorials);
      if (score <= best_score) continue;
      best_score = score;
      best = std::move(family);
    }
    tables.push_back(best.table(alone));
  }
  return {std::move(tables), 0, examples.rows.columns()};
}

}  // namespace telltale
