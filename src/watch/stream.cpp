#include "watch/stream.h"

#include "explain/reasons.h"

namespace telltale {
namespace {

/// An activity is named when most of this many windows show it, each half a window after the last.
constexpr size_t kWindowsForActivity = 3;

}  // namespace

bool Stream::is_suspicious() const {
  const auto& episode = accumulator_.open_episode();
  return episode && !episode->alarm;
}

bool Stream::is_confirmed() const {
  const auto& episode = accumulator_.open_episode();
  return episode && episode->alarm;
}

Standing Stream::standing(const Model& model) const {
  Standing standing{.label = activity_};
  if (peak_ > -HUGE_VAL) standing.score = model.test.score(accumulator_.sum());
  if (!case_) return standing;
  standing.state = case_->is_told ? Standing::State::kMalicious : Standing::State::kSuspicious;
  standing.label = case_->testimony.behaviour(model);
  return standing;
}

Stream::Update Stream::add(RowJudge& judge, live::Row row, const std::vector<OwnedTick>& ticks,
                           size_t reasons) {
  const Model& model = judge.model();
  const Windowing& windowing = model.plan.windowing;
  if (rows_.size() == windowing.steps) rows_.erase(rows_.begin());
  if (unfiled_.size() == windowing.steps) unfiled_.pop_front();
  rows_.push_back(std::move(row));
  unfiled_.push_back(ticks);
  if (model.second_stage) review_.add(ticks);
  if (!case_) review_.forget_before(rows_.front().start_s);
  if (++rows_seen_ % windowing.hop != 0) return {};

  const Judgement window = judge(rows_);
  const double log_odds = window.log_odds[0];
  Update update{log_odds, rows_.front().start_s};
  if (is_missing(log_odds)) return update;
  if (log_odds < 0 && 2 * rows_seen_ % windowing.steps == 0)
    update.activity = note_activity(model, window);

  const std::optional<Episode> ended = accumulator_.add(model.test, rows_seen_, log_odds);
  const Episode& episode = ended ? *ended : *accumulator_.open_episode();
  peak_ = std::max(peak_, episode.peak);
  if (log_odds >= 0 || (episode.alarm && !case_)) gather(model, window);
  if (case_ && episode.last == rows_seen_) case_->end_s = rows_.back().end_s;
  if (episode.alarm == rows_seen_) case_->alarm_s = rows_.back().end_s;
  if (episode.alarm) settle(judge, episode, rows_.back().end_s, ended.has_value(), reasons, update);
  if (ended && case_) {
    case_.reset();
    review_ = {};
  }
  return update;
}

/// Tells of an episode that has raised an alarm, once any second stage lets it stand.
void Stream::settle(RowJudge& judge, const Episode& episode, double now_s, bool has_ended,
                    size_t reasons, Update& update) {
  const bool is_reviewed = judge.model().second_stage != nullptr;
  if (is_reviewed)
    review_.consider(judge, {case_->alarm_s, case_->end_s}, now_s, has_ended, reasons);
  const bool stands = !is_reviewed || review_.stands();
  if (stands && !std::exchange(case_->is_told, true)) {
    case_->alarm_s = now_s;
    update.alarm = incident(judge, episode, reasons);
  }
  if (has_ended) (stands ? update.incident : update.denial) = incident(judge, episode, reasons);
}

Stream::Update Stream::wait(RowJudge& judge, double now_s, size_t reasons) {
  Update update;
  if (is_confirmed()) settle(judge, *accumulator_.open_episode(), now_s, false, reasons, update);
  return update;
}

Stream::Update Stream::close(RowJudge& judge, size_t reasons) {
  Update update;
  if (is_confirmed())
    settle(judge, *accumulator_.open_episode(), rows_.back().end_s, true, reasons, update);
  return update;
}

void Stream::gather(const Model& model, const Judgement& window) {
  if (!case_) case_ = Case{.start_s = rows_.front().start_s};
  if (case_->testimony.add(model, window.features.row(0), window.log_odds[0]))
    case_->telling_row = rows_.back();
  for (const std::vector<OwnedTick>& ticks : std::exchange(unfiled_, {})) {
    for (const OwnedTick& owned : ticks) case_->suspects.add(owned.tick, owned.process);
  }
}

Finding Stream::incident(RowJudge& judge, const Episode& episode, size_t reasons) const {
  const Model& model = judge.model();
  Finding finding{.verdict = Verdict::kMalicious,
                  .score = model.test.score(episode.peak),
                  .behaviour = case_->testimony.behaviour(model),
                  .why = Attribution(model, case_->testimony.telling_features()).why(true, reasons),
                  .where = case_->suspects.places([&](const live::Tick& tick) {
                    return judge.suspicion(tick, case_->telling_row);
                  }),
                  .alarm_s = case_->alarm_s};
  if (finding.where.empty()) finding.where.emplace_back();
  for (Place& place : finding.where) {
    place.start_s = case_->start_s;
    place.end_s = case_->end_s;
  }
  if (model.second_stage) review_.amend(finding);
  return finding;
}

std::optional<Finding> Stream::note_activity(const Model& model, const Judgement& window) {
  if (!activity_.empty() || model.activities.empty()) return std::nullopt;
  if (activities_.windows() == 0) activity_start_s_ = rows_.front().start_s;
  activities_.add_activity(model, window.features.row(0));
  if (activities_.windows() < kWindowsForActivity) return std::nullopt;
  std::string name = std::exchange(activities_, {}).majority();
  if (name.empty()) return std::nullopt;

  activity_ = name;
  Suspects recent;
  for (const std::vector<OwnedTick>& ticks : unfiled_) {
    for (const OwnedTick& owned : ticks) recent.add(owned.tick, owned.process);
  }
  Finding finding{.verdict = Verdict::kBenign,
                  .score = model.test.score(std::min(peak_, 0.0)),
                  .activity = std::move(name),
                  .where = recent.places([](const live::Tick&) { return 1; })};
  for (Place& place : finding.where) {
    place.start_s = activity_start_s_;
    place.end_s = rows_.back().end_s;
  }
  return finding;
}

}  // namespace telltale
