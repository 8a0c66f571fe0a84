#include "explain/finding.h"

#include "explain/discretion.h"
#include "explain/places.h"
#include "explain/reasons.h"
#include "recording/pairing.h"

namespace telltale {
namespace {

Confirmation confirmation_of(const Model& model, const Judgement& judgement) {
  using enum Confirmation;
  if (!model.second_stage) return kNotAsked;
  if (judgement.verdict != Verdict::kMalicious)
    return judgement.reviews.empty() ? kNotAsked : kDenied;
  const bool confirmed =
      !judgement.reviews.empty() && judgement.reviews[0].judgement.verdict == Verdict::kMalicious;
  return confirmed ? kConfirmed : kNoTrace;
}

Grounds grounds_of(const Model& model, const Recording& recording, const Review& review) {
  const Pairing& pairing = *recording.pairing();
  return {*model.second_stage, review.trace, review.judgement,
          pairing.join == Join::kTime ? pairing.offset_s : kMissing};
}

Attribution attribution_of(const Grounds& grounds) { return {grounds.model, grounds.judgement}; }

void add_places(const Grounds& grounds, const Attribution& attribution, Finding& finding) {
  std::vector<Place> places =
      find_places(grounds.model, grounds.recording, grounds.judgement, attribution);
  grounds.move_to_run_time(places);
  finding.where.insert(finding.where.end(), places.begin(), places.end());
}

}  // namespace

void Grounds::move_to_run_time(std::vector<Place>& places) const {
  for (Place& place : places) {
    place.start_s += offset_s;
    place.end_s += offset_s;
  }
}

Grounds grounds_of(const Model& model, const Recording& recording, const Judgement& judgement) {
  const Confirmation confirmation = confirmation_of(model, judgement);
  if (confirmation == Confirmation::kConfirmed || confirmation == Confirmation::kDenied) {
    return grounds_of(model, recording, judgement.reviews[0]);
  }
  return {model, part_read(model, recording), judgement};
}

Finding explain(const Model& model, const Recording& recording, const Judgement& judgement,
                size_t most_reasons) {
  Finding finding{recording.run(),     judgement.verdict,  judgement.score,
                  judgement.behaviour, judgement.activity, judgement.blindness};
  if (judgement.verdict == Verdict::kUnknown) return finding;

  finding.confirmation = confirmation_of(model, judgement);
  const bool malicious = judgement.verdict == Verdict::kMalicious;
  const Grounds grounds = grounds_of(model, recording, judgement);
  const Attribution attribution = attribution_of(grounds);
  finding.why = attribution.why(malicious, most_reasons);
  if (recording.columns().live_log && grounds.recording.trace() != nullptr)
    withhold_values(*finding.why);
  if (!malicious) return finding;
  add_places(grounds, attribution, finding);
  for (size_t i = 1; i < judgement.reviews.size(); ++i) {
    if (judgement.reviews[i].judgement.verdict != Verdict::kMalicious) break;
    const Grounds more = grounds_of(model, recording, judgement.reviews[i]);
    add_places(more, attribution_of(more), finding);
  }
  return finding;
}

}  // namespace telltale
