#pragma once

#include <span>
#include <variant>
#include <vector>

#include "features/features.h"
#include "models/gaussians.h"
#include "models/kernel_machine.h"
#include "models/linear.h"
#include "models/lstm.h"
#include "models/perceptron.h"
#include "models/rule_list.h"
#include "models/table_sum.h"
#include "models/tree_ensemble.h"

namespace telltale {

/// A function from a row of `Features` to a margin, which grows with suspicion. There are many
/// learners and few forms, so scoring, explaining and saving are written once for each form.
class Form {
 public:
  using Variant = std::variant<TreeEnsemble, Linear, KernelMachine, RuleList, TableSum, Gaussians,
                               Perceptron, Lstm>;

  explicit Form(Variant form) : form_(std::move(form)) {}

  const Variant& variant() const { return form_; }

  size_t feature_count() const {
    return std::visit([](const auto& form) { return form.feature_count(); }, form_);
  }
  float margin(std::span<const float> row) const {
    return std::visit([&](const auto& form) { return form.margin(row); }, form_);
  }
  std::vector<float> margins(const Matrix& rows) const {
    std::vector<float> out(rows.rows());
    std::visit([&](const auto& form) { form.margins(rows, out); }, form_);
    return out;
  }
  std::vector<float> margins(const Features& features) const {
    if (!features.are_sequences()) return margins(features.vectors());
    std::vector<float> out(features.rows());
    for (size_t i = 0; i < out.size(); ++i) out[i] = margin(features.row(i));
    return out;
  }

  /// Adds each feature's share of the margin to `contributions`, and returns the rest, which is
  /// the same for every row.
  double attribute(std::span<const float> row, std::span<double> contributions) const {
    return std::visit([&](const auto& form) { return form.attribute(row, contributions); }, form_);
  }

  /// Sets `used[feature]` where the feature can change the margin.
  void mark_used(std::vector<bool>& used) const {
    std::visit([&](const auto& form) { form.mark_used(used); }, form_);
  }
  /// The same function of shorter vectors that hold only `features`, among them all that are used.
  Form keep(std::span<const uint32_t> features) const {
    return std::visit([&](const auto& form) { return Form(form.keep(features)); }, form_);
  }

 private:
  Variant form_;
};

}  // namespace telltale
