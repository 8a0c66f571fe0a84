#include "watch/trace_review.h"

#include <algorithm>

#include "explain/discretion.h"
#include "explain/reasons.h"
#include "models/review_rule.h"

namespace telltale {
namespace {

constexpr double kLongestWaitS = 1;
/// A glimpse is no ground for denying an alarm.
constexpr size_t kFewestSamples = 128;
constexpr double kFirstRestS = 1;
/// A trace then takes under the hundredth of its time that a process earns for close looks.
constexpr double kLongestRestS = 30;

double time_of_tick(const live::OwnedTick& owned) { return live::seconds(owned.tick.time_ns); }

}  // namespace

void TraceReview::add(std::span<const live::OwnedTick> ticks) {
  for (const live::OwnedTick& owned : ticks) {
    if (wants_trace() && !owned.tick.registers.empty() && traced_.size() < live::kSamplesInReview)
      traced_.push_back(owned);
  }
}

void TraceReview::forget_before(double time_s) {
  std::erase_if(traced_,
                [&](const live::OwnedTick& owned) { return time_of_tick(owned) < time_s; });
}

bool TraceReview::stands() const {
  return confirmation_ == Confirmation::kConfirmed || confirmation_ == Confirmation::kNoTrace;
}

void TraceReview::consider(RowJudge& judge, const Alarm& alarm, double now_s, bool is_last,
                           size_t reasons) {
  is_resting_ = now_s < rests_until_s_;
  if (!wants_trace()) return;
  // What ran after the incident says nothing of it.
  const std::span<const live::OwnedTick> within(
      traced_.begin(), std::ranges::upper_bound(traced_, alarm.end_s, {}, time_of_tick));
  const bool is_overdue =
      confirmation_ == Confirmation::kNotAsked && now_s - alarm.raised_s >= kLongestWaitS;
  if (within.size() < live::kSamplesInReview && !is_overdue && !is_last) return;

  take_verdict(*judge.model().second_stage,
               within.size() < kFewestSamples ? Judgement() : judge.review(within), reasons);
  traced_ = std::vector<live::OwnedTick>();
  rest_s_ = std::clamp(2 * rest_s_, kFirstRestS, kLongestRestS);
  rests_until_s_ = now_s + rest_s_;
  is_resting_ = true;
}

void TraceReview::take_verdict(const Model& model, const Judgement& second, size_t reasons) {
  if (!confirms(second) && !denies(second)) {
    if (confirmation_ == Confirmation::kNotAsked) confirmation_ = Confirmation::kNoTrace;
    return;
  }
  confirmation_ = denies(second) ? Confirmation::kDenied : Confirmation::kConfirmed;
  why_ = Attribution(model, second.features.row(second.telling_window)).why(stands(), reasons);
  withhold_values(*why_);
  second_ = {second.verdict, second.score};
}

void TraceReview::amend(Finding& finding) const {
  if (!stands()) finding = {.verdict = Verdict::kBenign, .score = finding.score};
  finding.confirmation = confirmation_;
  finding.score = cascade_score(finding.score, second_);
  if (why_) finding.why = why_;
}

}  // namespace telltale
