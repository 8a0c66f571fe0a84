#include "export/agreement.h"

#include "base/error.h"
#include "integer/samples.h"
#include "models/judge.h"

namespace telltale::exporting {

void require_usable(const Model& model, const std::vector<Recording>& runs) {
  Judge judge(model);
  Blindness blindness;
  for (const Recording& run : runs) {
    const Judgement judgement = judge(run);
    if (judgement.verdict != Verdict::kUnknown) return;
    blindness = judgement.blindness;
  }
  if (!runs.empty()) throw Error(blindness.reason, blindness.hint);
}

Agreement agreement_on(const Job& job, const std::vector<Recording>& runs) {
  constexpr double kMostWorkInAll = 2e9;
  const double most_windows = kMostWorkInAll / job.program().work();
  Judge judge(job.model);
  Agreement agreement;
  for (const Recording& run : runs) {
    if (static_cast<double>(agreement.windows) >= most_windows) break;
    const Judgement expected = judge(run);
    if (expected.verdict == Verdict::kUnknown) continue;
    const std::vector<double> found =
        integer::log_odds_of(job.program(), job.model.words, expected.frame);
    agreement.windows += expected.log_odds.size();
    for (size_t i = 0; i < expected.log_odds.size(); ++i)
      agreement.agreeing += verdict_of(found.at(i)) == verdict_of(expected.log_odds[i]);
  }
  return agreement;
}

}  // namespace telltale::exporting
