#include "learn/learners/logit_boost.h"

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "learn/learners/standard_rows.h"
#include "learn/learners/vectors.h"

namespace telltale {
namespace {

constexpr size_t kMostRounds = 500;
/// Cross-validation ends after this many rounds without a new best.
constexpr size_t kPatience = 50;
constexpr float kMostResponse = 3;
// On wide data, most rounds try only the features that did best when all were last tried.
constexpr size_t kShortlist = 32;
constexpr size_t kRoundsPerShortlist = 10;

class Booster {
 public:
  /// `columns` has a row for each feature. Rows of weight 0 are scored, but not learned from.
  Booster(const Matrix& columns, std::span<const float> signs, std::vector<float> weights)
      : columns_(columns),
        signs_(signs),
        weights_(std::move(weights)),
        ones_(signs.size(), 1),
        log_odds_(signs.size()),
        w_(signs.size()),
        wz_(signs.size()),
        coefficients_(columns.rows()) {
    for (uint32_t feature = 0; feature < columns.rows(); ++feature) lines_.push_back({feature});
  }

  void add_round() {
    working_response(log_odds_, signs_, weights_, kMostResponse, w_, wz_);
    const LineSums all = line_sums(ones_, w_, wz_);
    if (all.wx <= 0 || lines_.empty()) return;
    const size_t shortlist = std::min(kShortlist, lines_.size());
    const size_t tried = rounds_++ % kRoundsPerShortlist == 0 ? lines_.size() : shortlist;
    for (Line& line : std::span(lines_).first(tried)) line = fit_line(line.feature, all);
    std::ranges::sort(std::span(lines_).first(tried), {},
                      [](const Line& line) { return std::pair(-line.gain, line.feature); });

    const Line& best = lines_[0];
    coefficients_[best.feature] += best.slope;
    bias_ += best.intercept;
    add_scaled(log_odds_, best.slope, columns_.row(best.feature));
    add_scaled(log_odds_, best.intercept, ones_);
  }

  std::span<const float> log_odds() const { return log_odds_; }
  const std::vector<float>& coefficients() const { return coefficients_; }
  double bias() const { return bias_; }

 private:
  struct Line {
    uint32_t feature;
    float gain = 0;  ///< The fall in squared error.
    float slope = 0;
    float intercept = 0;
  };

  /// `all` holds the sums of a feature that is always 1.
  Line fit_line(uint32_t feature, LineSums all) const {
    constexpr float kRounding = 1e-4F;
    const LineSums sums = line_sums(columns_.row(feature), w_, wz_);
    const float mean = sums.wx / all.wx;
    const float variation = sums.wxx - mean * sums.wx;
    const float covariation = sums.wxz - mean * all.wxz;
    const float slope = variation > kRounding * sums.wxx ? covariation / variation : 0;
    return {feature, slope * covariation, slope, all.wxz / all.wx - slope * mean};
  }

  const Matrix& columns_;
  std::span<const float> signs_;
  std::vector<float> weights_;
  std::vector<float> ones_;
  std::vector<float> log_odds_;
  std::vector<float> w_;
  std::vector<float> wz_;
  std::vector<Line> lines_;  ///< The best first.
  size_t rounds_ = 0;
  std::vector<float> coefficients_;
  double bias_ = 0;
};

/// The folds advance together, so that it is their summed error that ends the search.
size_t best_round_count(const StandardRows& data, const Matrix& columns, uint64_t seed,
                        size_t folds) {
  std::vector<uint32_t> order(data.size());
  std::iota(order.begin(), order.end(), 0);
  Random(seed).shuffle(order);
  std::stable_partition(order.begin(), order.end(),
                        [&](uint32_t row) { return data.signs[row] > 0; });
  std::vector<Booster> boosters;
  std::vector held_out(folds, std::vector<float>(data.size()));
  for (size_t fold = 0; fold < folds; ++fold) {
    std::vector<float> weights = data.weights;
    for (size_t i = fold; i < order.size(); i += folds) {
      std::swap(weights[order[i]], held_out[fold][order[i]]);
    }
    boosters.emplace_back(columns, data.signs, std::move(weights));
  }

  size_t best = 0;
  double fewest_errors = HUGE_VAL;
  for (size_t rounds = 1; rounds <= std::min(kMostRounds, best + kPatience); ++rounds) {
    double errors = 0;
    for (size_t fold = 0; fold < folds; ++fold) {
      boosters[fold].add_round();
      errors += wrong_weight(boosters[fold].log_odds(), data.signs, held_out[fold]);
    }
    if (errors >= fewest_errors) continue;
    fewest_errors = errors;
    best = rounds;
  }
  return best;
}

}  // namespace

Linear fit_logit_boost(const Examples& examples, uint64_t seed, size_t folds) {
  const StandardRows data(examples);
  const Matrix columns = transposed(data.points);
  Booster booster(columns, data.signs, data.weights);
  for (size_t left = best_round_count(data, columns, seed, folds); left > 0; --left) {
    booster.add_round();
  }
  return data.linear(booster.coefficients(), booster.bias());
}

}  // namespace telltale
