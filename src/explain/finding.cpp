#include "explain/finding.h"

#include "explain/places.h"
#include "explain/reasons.h"

namespace telltale {

Finding explain(const Model& model, const Recording& recording, const Judgement& judgement,
                size_t most_reasons) {
  Finding finding{recording.run(),     judgement.verdict,  judgement.score,
                  judgement.behaviour, judgement.activity, judgement.blindness};
  if (judgement.verdict == Verdict::kUnknown) return finding;

  const bool malicious = judgement.verdict == Verdict::kMalicious;
  const Attribution attribution(model, judgement.features.row(judgement.telling_window));
  finding.why = attribution.why(malicious, most_reasons);
  if (malicious) finding.where = find_places(model, recording, judgement, attribution);
  return finding;
}

}  // namespace telltale
