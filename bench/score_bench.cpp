// Times our scoring and the peers' on the same models and rows, and checks that they agree.

#include <fmt/format.h>

#include "base/error.h"
#include "harness.h"
#include "learn/learners/logistic.h"
#include "learn/learners/svm.h"
#include "models.h"
#include "scorer.h"

namespace telltale::bench {
namespace {

/// Too many for a branch predictor to learn their paths.
constexpr size_t kRows = 4'096;
/// Gives about 2,248 support vectors.
constexpr size_t kSvmRows = 4'300;

Scorer ours(const Form& form, const Matrix& rows, size_t batch) {
  if (batch == 1) {
    return row_by_row("Telltale", [&](size_t row) { return form.margin(rows.row(row)); });
  }
  return {"Telltale", [&](std::span<float> margins) {
            std::ranges::copy(form.margins(rows), margins.begin());
          }};
}

void check_agreement(const Scorer& scorer, std::span<const float> expected) {
  std::vector<float> margins(kRows);
  scorer.score(margins);
  for (size_t row = 0; row < kRows; ++row) {
    if (std::abs(margins[row] - expected[row]) < 1e-4) continue;
    throw Error(fmt::format("{} gives row {} the margin {}, not {}", scorer.name, row, margins[row],
                            expected[row]));
  }
}

/// Prints each side's best time for a row. They take turns, so that all meet the same load.
void race(std::string_view work, const Form& form, const Matrix& rows, size_t batch,
          std::vector<Scorer> scorers) {
  constexpr int kTurns = 8;
  constexpr double kTurnSeconds = 0.03;
  scorers.push_back(ours(form, rows, batch));
  std::vector<float> margins = form.margins(rows);
  for (const Scorer& scorer : scorers) check_agreement(scorer, margins);

  std::vector<double> best_s(scorers.size(), HUGE_VAL);
  for (size_t turn = 0; turn < kTurns * scorers.size(); ++turn) {
    const size_t side = turn % scorers.size();
    for (double spent_s = 0; spent_s < kTurnSeconds;) {
      const double pass_s = cpu_seconds([&] { scorers[side].score(margins); });
      best_s[side] = std::min(best_s[side], pass_s / kRows);
      spent_s += pass_s;
    }
  }
  for (size_t side = 0; side < scorers.size(); ++side) {
    fmt::print("{{\"work\": \"{}\", \"by\": \"{}\", \"seconds\": {}}}\n", work, scorers[side].name,
               best_s[side]);
  }
}

void race_trees(std::string_view work, const Form& form, const std::string& stem,
                const Matrix& rows) {
  race(fmt::format("{}, one row", work), form, rows, 1, tree_peers(stem, rows, 1));
  race(fmt::format("{}, batched", work), form, rows, kRows, tree_peers(stem, rows, kRows));
}

void measure(const std::string& folder) {
  const Examples fresh = simulate(kRows, 5);
  race_trees("100 boosted trees of depth 6", Form(boosted_model()), folder + "/boosted",
             fresh.rows);
  race_trees("Forest of 100 trees of depth 10", Form(forest_model()), folder + "/forest",
             fresh.rows);

  const Examples training = simulate(kSvmRows, 1);
  const Linear logistic = fit_logistic(training, 1);
  race("Logistic, one row", Form(logistic), fresh.rows, 1, {liblinear_peer(logistic, fresh)});
  const KernelMachine svm = fit_svm(training, {});
  race(fmt::format("RBF SVM of {} vectors, one row", svm.weights().size()), Form(svm), fresh.rows,
       1, {libsvm_peer(svm, fresh)});

  const Form network(perceptron_model());
  for (const size_t batch : {size_t{1}, kRows}) {
    race(batch == 1 ? "MLP 16-32-1, one row" : "MLP 16-32-1, batched", network, fresh.rows, batch,
         {onnx_runtime(folder + "/perceptron.onnx", fresh.rows, batch)});
  }
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_path(argc, argv, telltale::bench::measure);
}
