#include "evaluate/robustness.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "learn/adversary/blends.h"
#include "learn/adversary/guide.h"
#include "learn/adversary/searches.h"
#include "learn/cascade.h"
#include "learn/standardiser.h"
#include "learn/train.h"

namespace telltale {
namespace {

constexpr size_t kMostRuns = 300;
constexpr std::array kAdditions{0.03, 0.1, 0.3, 1.0, 3.0, 10.0};
constexpr const char* kAdditionUnit = "times the mean benign count";
constexpr std::array kDeviations{0.03, 0.1, 0.3, 1.0};
constexpr std::array kStretches{1.0, 3.0, 9.0};

struct NamedSearch {
  const char* name;
  Search search;
};

/// The victim's part, the adversary's and the test's.
std::array<Dataset, 3> deal(const Folds& folds, bool needs_victim) {
  std::array<Dataset, 3> parts;
  for (Dataset& part : parts) part.behaviours = folds.dataset.behaviours;
  std::array<std::vector<size_t>, 2> folds_with;
  for (size_t i = 0; i < folds.fold_of.size(); ++i)
    folds_with[folds.dataset.runs[i].has_malicious()].push_back(folds.fold_of[i]);
  // Folds with both classes come first, and so go to the test and the adversary.
  std::vector<size_t> order(folds.count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](size_t fold) {
    return std::ranges::count(folds_with[0], fold) > 0 &&
           std::ranges::count(folds_with[1], fold) > 0;
  });
  for (size_t i = 0; i < folds.fold_of.size(); ++i) {
    const size_t place = std::ranges::find(order, folds.fold_of[i]) - order.begin();
    parts[needs_victim && place >= 2 ? 0 : 2 - place % 2].runs.push_back(folds.dataset.runs[i]);
  }
  return parts;
}

class Ordeal {
 public:
  Ordeal(const Model& model, const Dataset& adversarys, const Dataset& test, uint64_t seed)
      : model_(model),
        known_(extract_windows(adversarys, model.plan)),
        guide_(white_box_guide(model, known_, seed)),
        proxy_(model),
        benign_(benign_frames(adversarys, model.plan)),
        allowance_(mean_counts(model.plan.graph, benign_)) {
    proxy_.detector = proxy_of(model, known_, seed);
    proxy_.calibration = {};
    Judge judge(model);
    Judge by_proxy(proxy_);
    const Dataset some = test.sample(kMostRuns);
    for (const LabelledRun& run : some.runs) {
      Judgement judgement = judge(run.recording);
      agreement_ += (judgement.verdict == by_proxy(run.recording).verdict) /
                    static_cast<double>(some.runs.size());
      malicious_runs += run.has_malicious();
      if (run.has_malicious() && judgement.verdict == Verdict::kMalicious)
        caught_.push_back(std::move(judgement));
    }
  }

  RobustnessCurve by_adding(const NamedSearch& named) const {
    return curve({named.name, true, kAdditionUnit}, kAdditions, true,
                 [&](size_t run, double intensity) {
                   CountArena arena(model_, guide_, caught_[run], allowance_, intensity);
                   return arena.judge(named.search(arena));
                 });
  }

  RobustnessCurve through_proxy() const {
    RobustnessCurve result{
        "add-only-proxy", true, kAdditionUnit, agreement_, {{0, recall(caught_.size())}}};
    for (const double intensity : kAdditions) {
      double escaped = 0;
      double escaped_proxy = 0;
      double escaped_both = 0;
      for (const Judgement& run : caught_) {
        CountArena rehearsal(proxy_, proxy_.detector, run, allowance_, intensity);
        const Judgement changed = rehearsal.judge(fgsm(rehearsal));
        const bool escapes = Judge(model_).of_frame(changed.frame).verdict != Verdict::kMalicious;
        escaped += escapes;
        escaped_proxy += changed.verdict != Verdict::kMalicious;
        escaped_both += escapes && changed.verdict != Verdict::kMalicious;
      }
      result.points.push_back(
          {intensity, recall(caught_.size() - escaped), escaped_both / escaped_proxy});
    }
    return result;
  }

  RobustnessCurve by_mixing() const {
    return curve({"mixing", true, "benign runs beside it"}, kAdditions, false,
                 [&](size_t run, double amount) {
                   return Judge(model_).of_frame(
                       mixed(model_.plan, caught_[run].frame, partner(run), amount));
                 });
  }

  RobustnessCurve by_stretching(bool with_benign_work) const {
    const RobustnessCurve named = with_benign_work
                                      ? RobustnessCurve{"dilution", true, "times its own work"}
                                      : RobustnessCurve{"slowing", true, "times its own length"};
    return curve(named, kStretches, false, [&](size_t run, double more) {
      return Judge(model_).of_frame(stretched(model_.plan, caught_[run].frame,
                                              with_benign_work ? &partner(run) : nullptr,
                                              1 + std::lround(more)));
    });
  }

  RobustnessCurve in_features(const NamedSearch& named) const {
    Matrix vectors(model_.typical.size());
    for (const RunWindows& run : known_) {
      const Matrix& own = run.features.vectors();
      for (size_t i = 0; i < own.rows(); i += 1 + own.rows() / 64) vectors.append(own.row(i));
    }
    const Standardiser standard = fit_standardiser(vectors);
    return curve({named.name, false, "standard deviations"}, kDeviations, true,
                 [&](size_t run, double deviations) {
                   FeatureArena arena(model_, guide_, caught_[run], standard, deviations);
                   return arena.judge(named.search(arena));
                 });
  }

  size_t malicious_runs = 0;

 private:
  double recall(double caught) const { return caught / static_cast<double>(malicious_runs); }
  const Frame& partner(size_t run) const { return benign_[run % benign_.size()]; }

  /// Where the intensity `is_budget`, what escaped with less escapes with more.
  template <typename Perturb>
  RobustnessCurve curve(RobustnessCurve result, std::span<const double> intensities, bool is_budget,
                        const Perturb& perturb) const {
    std::vector<uint8_t> still_caught(caught_.size(), 1);
    result.points = {{0, recall(caught_.size())}};
    for (const double intensity : intensities) {
      parallel_for(caught_.size(), [&](size_t run) {
        if (is_budget && still_caught[run] == 0) return;
        still_caught[run] = perturb(run, intensity).verdict == Verdict::kMalicious;
      });
      result.points.push_back({intensity, recall(std::ranges::count(still_caught, 1))});
    }
    return result;
  }

  const Model& model_;
  std::vector<RunWindows> known_;  ///< The adversary's runs.
  Form guide_;
  Model proxy_;
  std::vector<Frame> benign_;
  std::vector<double> allowance_;
  std::vector<Judgement> caught_;  ///< The malicious test runs that are caught as they are.
  double agreement_ = 0;
};

}  // namespace

Robustness measure_robustness(const Dataset& dataset, FoldOptions split,
                              const TrainOptions& training, const Model* given) {
  split.folds = given != nullptr ? 2 : 4;
  split.fewest_programs = split.folds;
  // The adversary must study what the model reads.
  const bool takes_traces = given != nullptr && given->reads_signals() && has_pairs(dataset);
  const Folds folds = make_folds(takes_traces ? traces_of(dataset) : dataset, split);
  const auto [victims, adversarys, test] = deal(folds, given == nullptr);
  for (const Dataset* part : {given != nullptr ? &test : &victims, &adversarys, &test}) {
    if (std::ranges::none_of(part->runs, &LabelledRun::has_benign) ||
        std::ranges::none_of(part->runs, &LabelledRun::has_malicious)) {
      throw Error("split by " + folds.by +
                      ", the data is too little to give both classes to the model, its adversary "
                      "and the test",
                  "give more runs, or try --split run");
    }
  }
  Model model = given != nullptr ? *given : train(victims, training).model;
  if (model.second_stage) {
    throw Error("robustness measures one stage at a time",
                "train with --mode counters or --mode trace");
  }

  const Ordeal ordeal(model, adversarys, test, split.seed);
  Robustness result{folds.by, evaluate_model(model, test), ordeal.malicious_runs, given != nullptr};
  const auto add = [&](RobustnessCurve curve) {
    result.curves.push_back(std::move(curve));
    training.progress("perturbing", result.curves.size(), 12);
  };
  const std::array<NamedSearch, 3> searches{{{"jsma", jsma}, {"deepfool", deepfool}, {"pgd", pgd}}};
  if (std::ranges::count(model.plan.graph.inputs(), View::kCount, &Input::view) > 0) {
    add(ordeal.by_adding({"add-only", fgsm}));
    add(ordeal.through_proxy());
    for (const NamedSearch& search : searches) add(ordeal.by_adding(search));
    add(ordeal.by_stretching(false));
  }
  if (!model.reads_signals()) {
    add(ordeal.by_mixing());
    add(ordeal.by_stretching(true));
  }
  add(ordeal.in_features({"fgsm", fgsm}));
  for (const NamedSearch& search : searches) add(ordeal.in_features(search));
  return result;
}

}  // namespace telltale
