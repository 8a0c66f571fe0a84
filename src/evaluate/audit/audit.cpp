#include "evaluate/audit/audit.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/parallel.h"
#include "evaluate/audit/checks.h"
#include "learn/candidates.h"

namespace telltale {
namespace checks {

std::vector<RunWindows> Exhibit::windows(const Folds& of, const FeaturePlan& with) const {
  std::vector<RunWindows> runs = extract_windows(of.dataset, with);
  hide_channels(runs, with.graph, training.not_evidence);
  return runs;
}

std::vector<Case> cases_of(const std::vector<RunWindows>& runs,
                           const std::vector<std::vector<float>>& margins, bool by_window) {
  std::vector<Case> cases;
  for (uint32_t run = 0; run < runs.size(); ++run) {
    const auto add = [&](bool malicious, double margin) {
      margin =
          std::round(1e4 * margin) / 1e4;  // A forest that knows nothing leaves rounding noise.
      cases.push_back({malicious, verdict_of(margin), margin + 0.5, 1, run});
    };
    const std::vector<float>& some = margins[run];
    if (by_window) {
      for (size_t i = 0; i < some.size(); ++i) add(runs[run].labels[i] != kBenignLabel, some[i]);
    } else if (!some.empty()) {
      add(runs[run].malicious, std::accumulate(some.begin(), some.end(), 0.0) / some.size());
    }
  }
  return cases;
}

double independent_trials(const Folds& folds) {
  std::array<std::set<std::pair<std::string_view, size_t>>, 2> groups;
  for (size_t i = 0; i < folds.dataset.runs.size(); ++i) {
    const LabelledRun& run = folds.dataset.runs[i];
    const std::string_view program = folds.by == kProgramTag ? run.recording.tag(kProgramTag) : "";
    groups[run.has_malicious()].emplace(program, program.empty() ? i : 0);
  }
  return static_cast<double>(std::max<size_t>(1, std::min(groups[0].size(), groups[1].size())));
}

}  // namespace checks

namespace {

using Check = checks::Doubts (*)(const checks::Exhibit&);

constexpr size_t kChecksOfFolds = 3;  ///< They come first.
constexpr std::array kChecks{checks::duplicates,    checks::groups,       checks::random_rows,
                             checks::one_channel,   checks::first_sample, checks::run_length,
                             checks::events_present};

std::optional<std::vector<Doubt>> run_checks(std::span<const Check> some, const Dataset& dataset,
                                             const FoldOptions& split,
                                             const TrainOptions& training) try {
  constexpr size_t kMostRunsPerClass = 4'000;
  checks::Exhibit exhibit{dataset, split, training, dataset.sample(kMostRunsPerClass)};
  exhibit.folds = make_folds(exhibit.sample, {.seed = split.seed});
  const std::vector<Candidate> candidates =
      propose_candidates(exhibit.folds, {.events = training.events}, false);
  exhibit.plan = candidates.back().plan;
  if (const Candidate& plain = plainest(candidates);
      plain.judges_whole_runs() && &plain != &candidates.back())
    exhibit.plain_plan = plain.plan;
  exhibit.step_plan =
      propose_candidates(exhibit.folds, {.window_steps = 1, .events = training.events}, false)[0]
          .plan;

  std::vector<checks::Doubts> found(some.size());
  parallel_for(some.size(), [&](size_t i) { found[i] = some[i](exhibit); });
  std::vector<Doubt> doubts;
  for (const checks::Doubts& more : found) doubts.insert(doubts.end(), more.begin(), more.end());
  return doubts;
} catch (const Error&) {
  return std::nullopt;  // The evaluation stands, though other folds could not be made.
}

}  // namespace

std::optional<std::vector<Doubt>> audit(const Dataset& dataset, const FoldOptions& split,
                                        const TrainOptions& training) {
  return run_checks(kChecks, dataset, split, training);
}

std::optional<std::vector<Doubt>> audit_test_data(const Dataset& dataset, uint64_t seed) {
  return run_checks(std::span(kChecks).subspan(kChecksOfFolds), dataset, {.seed = seed}, {});
}

}  // namespace telltale
