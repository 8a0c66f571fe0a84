#include "learn/forward_selection.h"
#include "features/wording.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/statistics.h"
#include "learn/candidates.h"
#include "learn/counters.h"
#include "learn/held_out.h"

namespace telltale {
namespace {

constexpr size_t kMostRankedRunsPerClass = 2'000;
/// Only this many events a round get a forest: those that best explain what is still got wrong.
constexpr size_t kShortlist = 6;
/// Past this many events the order matters little, and the shortlist's own order decides.
constexpr size_t kMostTriedRounds = 12;
constexpr double kForestLogOddsPerMargin = 8;

/// The share of the residuals' variance that lies between sixteenths of a feature's values.
double explained_variance(std::span<const uint8_t> bins, std::span<const double> residuals) {
  std::array<double, 17> sums{};
  std::array<double, 17> counts{};
  for (size_t i = 0; i < bins.size(); ++i) {
    sums[bins[i]] += residuals[i];
    ++counts[bins[i]];
  }
  double explained = 0;
  for (size_t bin = 0; bin < sums.size(); ++bin)
    explained += sums[bin] * sums[bin] / (counts[bin] + 1);
  return explained;
}

/// For each window, the sixteenth of the feature's values that it is in; 16 if missing.
std::vector<uint8_t> sixteenths(const std::vector<RunWindows>& runs, size_t feature) {
  std::vector<float> values;
  for (const RunWindows& run : runs) {
    for (size_t i = 0; i < run.labels.size(); ++i) values.push_back(run.features.row(i)[feature]);
  }
  std::vector<float> sorted = values;
  std::erase_if(sorted, is_missing);
  std::ranges::sort(sorted);
  std::vector<uint8_t> bins;
  bins.reserve(values.size());
  for (const float value : values) {
    const size_t below = std::ranges::lower_bound(sorted, value) - sorted.begin();
    bins.push_back(is_missing(value) ? 16 : 16 * below / sorted.size());
  }
  return bins;
}

class Selection {
 public:
  Selection(const Dataset& dataset, const TrainOptions& options)
      : left_(usable_events(dataset, options)),
        folds_(training_folds(dataset.sample(kMostRankedRunsPerClass), options.seed)) {
    const FeaturePlan plan = plainest(propose_candidates(folds_, options, false)).plan;
    runs_ = extract_windows(folds_.dataset, plan);
    for (uint32_t feature = 0; feature < plan.graph.outputs().size(); ++feature) {
      reads_.push_back(feature_channels(plan.graph, feature));
      bins_.push_back(sixteenths(runs_, feature));
    }
    for (const RunWindows& run : runs_) {
      for (const Label label : run.labels) residuals_.push_back(label == kBenignLabel ? -1 : 1);
    }
    const double mean = std::reduce(residuals_.begin(), residuals_.end()) / residuals_.size();
    for (double& residual : residuals_) residual -= mean;
  }

  std::vector<std::string> choose(size_t most) {
    while (chosen_.size() < most && !left_.empty()) {
      order_by_promise();
      if (left_.size() > 1 && chosen_.size() < kMostTriedRounds) bring_best_to_front();
      chosen_.push_back(left_.front());
      left_.erase(left_.begin());
    }
    return chosen_;
  }

 private:
  /// The features that can be computed from the chosen events and this one.
  std::vector<uint32_t> features_with(const std::string& event) const {
    const auto is_counted = [&](const std::string& channel) {
      return channel == event || std::ranges::find(chosen_, channel) != chosen_.end();
    };
    std::vector<uint32_t> features;
    for (uint32_t i = 0; i < reads_.size(); ++i) {
      if (std::ranges::all_of(reads_[i], is_counted)) features.push_back(i);
    }
    return features;
  }

  void order_by_promise() {
    std::vector<std::pair<double, std::string>> rated;
    for (std::string& event : left_) {
      double promise = 0;
      for (const uint32_t feature : features_with(event)) {
        if (std::ranges::count(reads_[feature], event) == 0) continue;
        promise = std::max(promise, explained_variance(bins_[feature], residuals_));
      }
      rated.emplace_back(-promise, std::move(event));
    }
    std::ranges::sort(rated);
    std::ranges::transform(rated, left_.begin(), [](auto& one) { return std::move(one.second); });
  }

  void bring_best_to_front() {
    double least_loss = HUGE_VAL;
    size_t best = 0;
    for (size_t i = 0; i < std::min(kShortlist, left_.size()); ++i) {
      const std::vector<uint32_t> features = features_with(left_[i]);
      if (features.empty()) continue;
      const Outcomes outcomes =
          outcomes_of(runs_, quick_margins(keep_features(runs_, features), folds_.fold_of));
      const Calibration calibration = calibrate(outcomes, kForestLogOddsPerMargin);
      const double loss = fitness_of(outcomes, calibration).log_loss;
      if (loss >= least_loss) continue;
      least_loss = loss;
      best = i;
      for (size_t window = 0; window < residuals_.size(); ++window) {
        residuals_[window] =
            outcomes.malicious[window] - sigmoid(calibration.log_odds(outcomes.margins[window]));
      }
    }
    std::swap(left_[0], left_[best]);
  }

  std::vector<std::string> left_;
  std::vector<std::string> chosen_;
  Folds folds_;
  std::vector<RunWindows> runs_;
  std::vector<std::vector<std::string>> reads_;  ///< For each feature, its events.
  std::vector<std::vector<uint8_t>> bins_;
  std::vector<double> residuals_;  ///< For each window, the truth less what is believed so far.
};

}  // namespace

std::vector<std::string> select_forward(const Dataset& dataset, const TrainOptions& options,
                                        size_t most) {
  return Selection(dataset, options).choose(most);
}

}  // namespace telltale
