#include "learn/harden.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/random.h"
#include "features/wording.h"
#include "learn/adversary/blends.h"
#include "learn/adversary/guide.h"
#include "learn/adversary/searches.h"
#include "learn/networks/fit_lstm.h"

namespace telltale {
namespace {

constexpr size_t kRounds = 8;
constexpr size_t kLessons = 4'000;
/// Each fresh network has blind spots of its own, so one network is taught, in many short rounds.
constexpr size_t kRoundsOfNetwork = 40;
constexpr size_t kUpdatesInRound = 60;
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

  const Form& detector() const { return model_.detector; }

  void fit(size_t round) {
    const auto is_malicious = [](size_t, Label label) { return label != kBenignLabel; };
    const Examples examples = gather_examples(lessons, kMostExamplesPerClass, is_malicious);
    const uint64_t seed = options_.seed + round;
    if (const auto* network = std::get_if<Lstm>(&detector().variant())) {
      model_.detector = Form(refine_lstm(*network, examples.sequences, kUpdatesInRound,
                                         {.spectral_limit = kHardenedSpectralLimit, .seed = seed}));
    } else {
      model_.detector =
          fit_detector(*validation_.kind, examples, {validation_.setting, seed, true}, options_);
    }
  }

  void add_lessons(size_t round, size_t runs) {
    const Form guide = white_box_guide(model_, lessons, options_.seed + round);
    const size_t malicious = std::ranges::count_if(dataset_.runs, &LabelledRun::has_malicious);
    parallel_for(lessons.size(), [&](size_t index) {
      const LabelledRun& run = dataset_.runs[index];
      Random random(options_.seed + round, index);
      // Which of a changed run's windows are the malicious ones must be known.
      if (lessons[index].labels.empty() || run.changes() || random.below(malicious) >= runs) return;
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

Hardening harden(const Folds& folds, const Finalist& finalist, const Validation& validation,
                 const TrainOptions& options) {
  Hardener hardener(folds, finalist, validation, options);
  const bool is_network = validation.kind->reads_sequences;
  const size_t rounds = is_network ? kRoundsOfNetwork : kRounds;
  for (size_t round = 0; round < rounds; ++round) {
    options.progress("hardening", round, rounds);
    hardener.fit(round);
    hardener.add_lessons(round, kLessons / rounds);
    hide_channels(hardener.lessons, finalist.candidate.plan.graph, options.not_evidence);
  }
  if (!is_network) return {std::move(hardener.lessons)};
  hardener.fit(rounds);
  return {std::move(hardener.lessons), hardener.detector()};
}

}  // namespace telltale
