#include "learn/kinds.h"

#include <algorithm>

#include "learn/learners/backpropagation.h"
#include "learn/learners/bayes_net.h"
#include "learn/learners/boosted.h"
#include "learn/learners/c45.h"
#include "learn/learners/forest.h"
#include "learn/learners/hinge.h"
#include "learn/learners/id3.h"
#include "learn/learners/linear.h"
#include "learn/learners/logistic.h"
#include "learn/learners/logit_boost.h"
#include "learn/learners/naive_bayes.h"
#include "learn/learners/one_rule.h"
#include "learn/learners/part.h"
#include "learn/learners/ripper.h"
#include "learn/learners/svm.h"
#include "learn/networks/fit_lstm.h"
#include "learn/shrink.h"

namespace telltale {
namespace {

/// 1.2 MB. Loading takes most of the time of a short scan, and grows with this.
constexpr double kMostExtraTreeNodes = 150'000;

ForestSettings forest_settings(const Examples& examples, const Attempt& attempt) {
  if (attempt.is_for_export) return {.trees = 32, .depth = 10, .seed = attempt.seed};
  constexpr size_t kRowsWorthSavingOn = 500;
  return {.trees = attempt.is_trial && examples.labels.size() >= kRowsWorthSavingOn ? 100U : 300U,
          .seed = attempt.seed};
}

Form extra_trees(const Examples& examples, const Attempt& attempt) {
  ForestSettings settings = forest_settings(examples, attempt);
  settings.most_nodes = static_cast<size_t>(attempt.share_of_room * kMostExtraTreeNodes);
  return Form(fit_extra_trees(examples, settings));
}
Form forest(const Examples& examples, const Attempt& attempt) {
  return Form(fit_forest(examples, forest_settings(examples, attempt)));
}
Form boosted(const Examples& examples, const Attempt& attempt) {
  return Form(fit_boosted(examples, boost_settings(attempt)));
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
Form oner(const Examples& examples, const Attempt& attempt) {
  for (double least_rows = kHoltesLeastRows;; least_rows *= 2) {
    TableSum rule = fit_one_rule(examples, least_rows);
    if (!attempt.is_for_export || rule.tables()[0].axis.edges.size() <= kMostExportedTests)
      return Form(std::move(rule));
  }
}
Form jrip(const Examples& examples, const Attempt& attempt) {
  return Form(fit_ripper(examples, attempt.seed, attempt.is_trial ? 1 : 2));
}
Form part(const Examples& examples, const Attempt& /*attempt*/) { return Form(fit_part(examples)); }
Form j48(const Examples& examples, const Attempt& /*attempt*/) { return Form(fit_c45(examples)); }
Form naive_bayes(const Examples& examples, const Attempt& /*attempt*/) {
  return Form(fit_naive_bayes(examples));
}
Form bayes_net(const Examples& examples, const Attempt& /*attempt*/) {
  return Form(fit_bayes_net(examples));
}
Form simple_logistic(const Examples& examples, const Attempt& attempt) {
  return Form(fit_logit_boost(examples, attempt.seed, attempt.is_trial ? 3 : 5));
}
Form sgd(const Examples& examples, const Attempt& attempt) {
  return Form(fit_sgd(examples, attempt.setting, attempt.seed));
}
Form smo(const Examples& examples, const Attempt& attempt) {
  return Form(fit_smo(examples, attempt.setting, attempt.seed));
}
Form mlp(const Examples& examples, const Attempt& attempt) {
  return Form(fit_perceptron(examples, attempt.seed));
}

Form lstm_network(const Examples& examples, const Attempt& attempt) {
  std::vector<SequenceExample> sequences = examples.sequences;
  for (size_t i = 0; i < examples.rows.rows(); ++i)
    sequences.push_back({{examples.rows, i, 1}, examples.labels[i] != 0});
  return Form(
      fit_lstm(sequences, {.spectral_limit = attempt.is_hardened ? kHardenedSpectralLimit : 0,
                           .is_trial = attempt.is_trial,
                           .seed = attempt.seed}));
}

Kind exhaustive(std::string_view name, std::string_view summary, decltype(Kind::fit) fit) {
  return {
      .name = name, .summary = summary, .fit = fit, .automatic = false, .tries_every_cut = true};
}

}  // namespace

BoostSettings boost_settings(const Attempt& attempt) {
  if (!attempt.is_for_export) return {.seed = attempt.seed};
  return {
      .trees = 48, .depth = 4, .learning_rate = 0.3, .feature_share = 0.5, .seed = attempt.seed};
}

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
      {"forest", "a random forest", forest, {0}, 8, false},
      {"logistic", "logistic regression", logistic, {0.1, 0.01, 1, 30}},
      {"tree", "one pruned ID3 tree, which reads as rules", tree, {1.5, 3}},
      {"svm", "a support vector machine with the RBF kernel", svm, {10, 1, 100}, 2, false},
      {"svm-poly",
       "a support vector machine with a cubic kernel",
       svm_poly,
       {1, 0.1, 10},
       2,
       false},
      {"svm-linear", "a linear support vector machine", svm_linear, {0.1, 0.01, 1}, 3, false},
      {"oner", "1R: ranges of the one best feature", oner, {0}, 1, false},
      exhaustive("jrip", "RIPPER: a few rules for the rarer class", jrip),
      exhaustive("part", "PART: a list of rules from partial trees", part),
      exhaustive("j48", "one C4.5 tree", j48),
      {"naive-bayes", "naive Bayes with normal curves", naive_bayes, {0}, 0.2, false},
      {"bayes-net", "a Bayesian network over ranges", bayes_net, {0}, 0.5, false},
      {"simple-logistic", "logistic regression on few features", simple_logistic, {0}, 1, false},
      {"sgd", "a linear support vector machine, by gradient descent", sgd, {1}, 2, false},
      {"smo", "a linear support vector machine, by SMO", smo, {0.1}, 2, false},
      {"mlp", "a perceptron with one hidden layer", mlp, {0}, 1, false},
      {"id3", "one ID3 tree, left unpruned", tree, {0}, 1, false},
      {"lstm", "a recurrent network over the steps of time", lstm_network, {0}, 1, false, true},
  };
  return table;
}

}  // namespace telltale
