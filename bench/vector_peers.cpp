// Our linear and kernel forms as models of liblinear and libsvm. Their inputs are centred or
// standardised beforehand, off the clock.

#include <libsvm/svm.h>
#include <linear.h>

#include <memory>

#include "learn/learners/sparse_problem.h"
#include "scorer.h"

namespace telltale::bench {
namespace {

class Liblinear {
 public:
  Liblinear(const Linear& form, const Examples& examples)
      : features_(static_cast<int>(form.feature_count())),
        weights_(form.weights().begin(), form.weights().end()),
        inputs_(examples, features_ + 1, [&](std::span<const float> row, int i) {
          return i < features_ ? row[i] - form.centers()[i] : 1;
        }) {
    weights_.push_back(form.bias());
    model_ = {{L2R_LR}, 2, features_, weights_.data(), inputs_.classes.data(), 1};
  }

  double margin(size_t row) const {
    double margin = 0;
    predict_values(&model_, inputs_.rows[row], &margin);
    return margin;
  }

 private:
  int features_;
  std::vector<double> weights_;
  SparseProblem<feature_node> inputs_;
  model model_{};
};

class Libsvm {
 public:
  Libsvm(const KernelMachine& form, const Examples& examples)
      : vectors_(sparse(form, {form.vectors(), std::vector<uint8_t>(form.weights().size())})),
        inputs_(sparse(form, examples)),
        weights_(form.weights().begin(), form.weights().end()),
        rho_(-form.bias()),
        gamma_(form.kernel().gamma) {}

  double margin(size_t row) {
    double margin = 0;
    svm_predict_values(&model_, inputs_.rows[row], &margin);
    return margin;
  }

 private:
  static SparseProblem<svm_node> sparse(const KernelMachine& form, const Examples& examples) {
    return {examples, static_cast<int>(form.feature_count()),
            [&](std::span<const float> row, int i) { return form.standard().clipped(row, i); }};
  }

  SparseProblem<svm_node> vectors_;
  SparseProblem<svm_node> inputs_;
  std::vector<double> weights_;
  double rho_;
  double gamma_;
  double* weight_rows_ = weights_.data();
  /// Of two classes, it makes no difference which holds a vector.
  std::array<int, 2> class_sizes_{vectors_.size(), 0};
  svm_model model_{.param = {.svm_type = C_SVC, .kernel_type = RBF, .gamma = gamma_},
                   .nr_class = 2,
                   .l = vectors_.size(),
                   .SV = vectors_.rows.data(),
                   .sv_coef = &weight_rows_,
                   .rho = &rho_,
                   .label = vectors_.classes.data(),
                   .nSV = class_sizes_.data()};
};

}  // namespace

Scorer liblinear_peer(const Linear& form, const Examples& examples) {
  const auto peer = std::make_shared<Liblinear>(form, examples);
  return row_by_row("liblinear", [peer](size_t row) { return peer->margin(row); });
}

Scorer libsvm_peer(const KernelMachine& form, const Examples& examples) {
  const auto peer = std::make_shared<Libsvm>(form, examples);
  return row_by_row("libsvm", [peer](size_t row) { return peer->margin(row); });
}

}  // namespace telltale::bench
