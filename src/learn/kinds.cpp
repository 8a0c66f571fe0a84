#include "learn/kinds.h"

#include <algorithm>

#include "learn/learners/boosted.h"
#include "learn/learners/forest.h"
#include "learn/learners/id3.h"
#include "learn/learners/linear.h"
#include "learn/learners/svm.h"

namespace telltale {
namespace {

ForestSettings forest_settings(const Attempt& attempt) {
  return {.trees = attempt.is_trial ? 100U : 300U, .seed = attempt.seed};
}

Form extra_trees(const Examples& examples, const Attempt& attempt) {
  return Form(fit_extra_trees(examples, forest_settings(attempt)));
}
Form forest(const Examples& examples, const Attempt& attempt) {
  return Form(fit_forest(examples, forest_settings(attempt)));
}
Form boosted(const Examples& examples, const Attempt& attempt) {
  return Form(fit_boosted(examples, {.seed = attempt.seed}));
}
Form tree(const Examples& examples, const Attempt& attempt) {
  return Form(fit_id3(examples, attempt.setting));
}
Form logistic(const Examples& examples, const Attempt& attempt) {
  return Form(fit_logistic(examples, attempt.setting));
}
Form svm(const Examples& examples, const Attempt& attempt) {
  return Form(fit_svm(examples, {.cost = attempt.setting, .seed = attempt.seed}));
}
Form svm_poly(const Examples& examples, const Attempt& attempt) {
  return Form(fit_svm(
      examples,
      {.shape = SvmKernel::Shape::kPolynomial, .cost = attempt.setting, .seed = attempt.seed}));
}
Form svm_linear(const Examples& examples, const Attempt& attempt) {
  return Form(fit_linear_svm(examples, attempt.setting));
}

}  // namespace

Form Kind::fit_or_guess(const Examples& examples, const Attempt& attempt) const {
  const auto positives = std::ranges::count(examples.labels, 1);
  if (positives > 0 && positives < std::ssize(examples.labels)) return fit(examples, attempt);
  const auto margin = static_cast<float>((positives > 0 ? 4 : -4) / log_odds_per_margin);
  return Form(TreeEnsemble({}, examples.rows.columns(), margin));
}

std::span<const Kind> kinds() {
  static const std::vector<Kind> table{
      {"extra-trees", "many trees with random thresholds", extra_trees, {0}, 8},
      {"boosted", "gradient-boosted trees", boosted},
      {"forest", "a random forest", forest, {0}, 8},
      {"logistic", "logistic regression", logistic, {0.1, 0.01, 1}},
      {"tree", "one pruned ID3 tree, which reads as rules", tree, {1.5, 3}},
      {"svm", "a support vector machine with the RBF kernel", svm, {10, 1, 100}, 2, false},
      {"svm-poly",
       "a support vector machine with a cubic kernel",
       svm_poly,
       {1, 0.1, 10},
       2,
       false},
      {"svm-linear", "a linear support vector machine", svm_linear, {0.1, 0.01, 1}, 3, false},
  };
  return table;
}

}  // namespace telltale
