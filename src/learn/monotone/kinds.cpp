#include "learn/monotone/kinds.h"

#include "learn/learners/boosted.h"
#include "learn/monotone/linear.h"

namespace telltale {
namespace {

Form boosted(const Examples& examples, const Attempt& attempt) {
  BoostSettings settings = boost_settings(attempt);
  settings.increasing = true;
  return Form(fit_boosted(examples, settings));
}
Form logistic(const Examples& examples, const Attempt& attempt) {
  return Form(fit_nonnegative_logistic(examples, attempt.setting));
}
Form positive_weights(const Examples& examples, const Attempt& attempt) {
  return Form(fit_positive_weights(examples, attempt.setting));
}

}  // namespace

std::span<const Kind> monotone_kinds() {
  static const std::vector<Kind> table{
      {"boosted", "gradient-boosted trees that only rise", boosted},
      {"logistic", "logistic regression with no negative weight", logistic, {1, 0.1}},
      {"positive-weights",
       "an ordinary logistic regression less its negative weights",
       positive_weights,
       {1},
       1,
       false},
  };
  return table;
}

}  // namespace telltale
