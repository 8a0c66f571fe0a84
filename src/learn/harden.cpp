#include "learn/harden.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/random.h"
#include "features/wording.h"
#include "learn/adversary/blends.h"
#include "learn/adversary/guide.h"
#include "learn/adversary/searches.h"

namespace telltale {
namespace {

constexpr size_t kRounds = 8;
constexpr size_t kRunsInRound = 500;
constexpr size_t kMostExamplesPerClass = 5'000;
constexpr double kLeastIntensity = 0.02;
constexpr double kMostIntensity = 10;
/// A mistake's strongest feature has its events scaled by up to this factor, either way.
constexpr double kMostVariation = 1.5;

class Hardener {
 public:
  Hardener(const Folds& folds, const Finalist& finalist, const Validation& validation,
           const TrainOptions& options)
      : lessons(finalist.runs),
        dataset_(folds.dataset),
        validation_(validation),
        options_(options),
        model_{finalist.candidate.plan,
               {std::vector<double>(finalist.candidate.plan.graph.inputs().size())},
               Form(TreeEnsemble({}, 0)),
               validation.calibration,
               validation.test} {
    benign_ = benign_frames(dataset_, model_.plan);
    allowance_ = mean_counts(model_.plan.graph, benign_);
  }

  void teach(size_t round) {
    const auto is_malicious = [](size_t, Label label) { return label != kBenignLabel; };
    model_.detector = fit_detector(*validation_.kind,
                                   gather_examples(lessons, kMostExamplesPerClass, is_malicious),
                                   {validation_.setting, options_.seed + round, true}, options_);
    const Form guide = white_box_guide(model_, lessons, options_.seed + round);
    const size_t malicious = std::ranges::count_if(dataset_.runs, &LabelledRun::has_malicious);
    parallel_for(lessons.size(), [&](size_t index) {
      const LabelledRun& run = dataset_.runs[index];
      Random random(options_.seed + round, index);
      // Which of a changed run's windows are the malicious ones must be known.
      if (lessons[index].labels.empty() || run.changes() || random.below(malicious) >= kRunsInRound)
        return;
      Judge judge(model_);
      const Judgement clean =
          judge.of_frame(Framer(model_.plan.graph.inputs(), model_.plan.grid).frame(run.recording));
      if ((clean.verdict == Verdict::kMalicious) != run.has_malicious()) {
        learn(index, judge.of_frame(varied(clean, run.has_malicious(), random)));
      } else if (run.has_malicious()) {
        learn(index, perturbed(guide, clean, random));
      }
    });
  }

  std::vector<RunWindows> lessons;

 private:
  void learn(size_t index, const Judgement& changed) {
    RunWindows& run = lessons[index];
    run.features.append(changed.features);
    run.labels.resize(run.features.rows(), dataset_.runs[index].label);
  }

  /// Mostly the search's best. A real benign run beside it teaches what no slope points to.
  Judgement perturbed(const Form& guide, const Judgement& clean, Random& random) const {
    const double intensity =
        kLeastIntensity * std::pow(kMostIntensity / kLeastIntensity, random.uniform());
    if (random.below(6) == 0) {
      return Judge(model_).of_frame(
          mixed(model_.plan, clean.frame, benign_[random.below(benign_.size())], intensity));
    }

    CountArena arena(model_, guide, clean, allowance_, intensity);
    return arena.judge(pgd(arena));
  }

  /// A mistaken run with the events changed that its explanation blames most, so that the lesson
  /// is about them and not about this one run (Pan, Sheldon and Mishra, section IV-H).
  Frame varied(const Judgement& mistake, bool malicious, Random& random) const {
    const Graph& graph = model_.plan.graph;
    std::vector<double> shares(graph.outputs().size());
    model_.detector.attribute(mistake.features.row(mistake.telling_window), shares);
    const auto blamed =
        malicious ? std::ranges::min_element(shares) : std::ranges::max_element(shares);
    Frame frame = mistake.frame;
    for (const std::string& channel : feature_channels(graph, blamed - shares.begin())) {
      const double factor = std::pow(kMostVariation, 2 * random.uniform() - 1);
      for (size_t input = 0; input < graph.inputs().size(); ++input) {
        if (graph.inputs()[input].channel != channel || graph.inputs()[input].view != View::kCount)
          continue;
        for (double& count : frame.input(input)) count *= factor;
      }
    }
    return frame;
  }

  const Dataset& dataset_;
  const Validation& validation_;
  const TrainOptions& options_;
  Model model_;  ///< With all of the plan's features.
  std::vector<Frame> benign_;
  std::vector<double> allowance_;
};

}  // namespace

std::vector<RunWindows> hardened_lessons(const Folds& folds, const Finalist& finalist,
                                         const Validation& validation,
                                         const TrainOptions& options) {
  Hardener hardener(folds, finalist, validation, options);
  for (size_t round = 0; round < kRounds; ++round) {
    options.progress("hardening", round, kRounds);
    hardener.teach(round);
    hide_channels(hardener.lessons, finalist.candidate.plan.graph, options.not_evidence);
  }
  return std::move(hardener.lessons);
}

}  // namespace telltale
