#include "learn/departures/kinds.h"

#include "learn/departures/gaussian.h"
#include "learn/departures/isolation_forest.h"

namespace telltale {
namespace {

Form gaussian(const Examples& examples, const Attempt& /*attempt*/) {
  return Form(fit_gaussian(examples.rows));
}
Form isolation_forest(const Examples& examples, const Attempt& attempt) {
  return Form(fit_isolation_forest(examples.rows, 200, attempt.seed, 0.5));
}

}  // namespace

std::span<const Kind> departure_kinds() {
  static const std::vector<Kind> table{
      {"gaussian", "the distance from normal, with correlations counted", gaussian},
      {"isolation-forest", "how few random cuts set a sample apart", isolation_forest},
  };
  return table;
}

}  // namespace telltale
