#include "service/agent/lookout.h"

#include <utility>

#include "base/clock.h"
#include "service/agent/stamps.h"

namespace telltale {
namespace {

constexpr std::chrono::milliseconds kSurveyEvery(500);
/// Enough for a new model to reach an alarm that the old one was near.
constexpr double kHandoverS = 5;
constexpr size_t kEventsForHandover = 20'000;
constexpr size_t kEventsForKeeping = 100'000;
/// Trouble that lasts is told every ten seconds.
constexpr int64_t kTroubledForNs = 30'000'000'000;

}  // namespace

void require_sight(const Model& model, const live::Header& header) {
  if (const auto lack = Watcher(model, header, {}).blindness())
    throw Error(lack->reason, lack->hint);
}

Lookout::Lookout(Service& service, live::Header header, Options options)
    : service_(service),
      header_(std::move(header)),
      options_(std::move(options)),
      reasons_(service.settings().reasons),
      history_(header_),
      keeper_(service, header_, options_.run) {
  begin_watching();
}

void Lookout::begin_watching() {
  WatchOptions options{.run = options_.run, .reasons = reasons_, .start_ns = history_.start_ns()};
  options.on_finding = [this](const Finding& finding) { take(finding); };
  options.on_window = [this](const Place&, double log_odds) {
    if (!known_alarms_) ++(is_missing(log_odds) ? uncounted_.blind : uncounted_.judged);
  };
  options.on_suspicion = options_.on_suspicion;
  watcher_ = std::make_unique<Watcher>(options_.model->model, header_, std::move(options));
}

void Lookout::add(const live::Event& event) {
  now_ns_ = live::time_of(event);
  follow_calendar(event, header_);
  count(event);
  const KeepSettings& keep = service_.settings().keep;
  const double span_s = keep.folder.empty() ? kHandoverS : keep.before_s;
  history_.add(event);
  history_.forget(now_ns_ - std::llround(span_s * 1e9),
                  keep.folder.empty() ? kEventsForHandover : kEventsForKeeping);
  keeper_.add(event);
  watcher_->add(event);
  if (!std::holds_alternative<live::Tick>(event) && pid_of(event) >= 0) said_.erase(pid_of(event));
}

void Lookout::count(const live::Event& event) {
  uncounted_.samples += std::holds_alternative<live::Tick>(event);
  const auto* trouble = std::get_if<live::Trouble>(&event);
  if (trouble != nullptr && trouble->kind == "lost") uncounted_.lost += trouble->count;
}

int32_t Lookout::subject_of(const Finding& finding) const {
  const bool is_by_process = judges_processes(options_.model->model);
  return is_by_process && !finding.where.empty() && finding.where[0].thread
             ? finding.where[0].thread->pid
             : -1;
}

void Lookout::take(const Finding& finding) {
  const int32_t pid = subject_of(finding);
  if (finding.verdict == Verdict::kUnknown) {
    if (known_alarms_) return;
    if (finding.trouble == "blind" || finding.trouble == "lost") troubled_ns_ = now_ns_;
  } else if (finding.verdict == Verdict::kBenign) {
    if (std::exchange(said_[pid].activity, true)) return;
  } else {
    if (known_alarms_ && known_alarms_->contains(pid)) return;
    said_[pid].alarm_ns = now_ns_;
  }

  Notice notice = Notice::of(finding);
  const std::string& named = service_.settings().host;
  const std::string host = named.empty() ? header_.host : named;
  notice.stamp(stamp_for(notice, header_, now_ns_, host, options_.model->id));
  if (!service_.excepts(notice)) return tell(std::move(notice), pid);
  if (finding.verdict == Verdict::kMalicious) said_[pid].excepted = std::move(notice);
}

void Lookout::tell(Notice notice, int32_t pid) {
  if (notice.severity() == Severity::kHigh) {
    verdict_.verdict = Verdict::kMalicious;
    put(notice.finding, "recording", keeper_.keep(notice["id"], pid, history_, now_ns_));
  }
  service_.teller().tell(notice);
}

void Lookout::release_the_excepted() {
  for (auto& [pid, said] : said_) {
    if (!said.excepted) continue;
    const bool goes_on = watcher_->is_confirmed(pid);
    if (goes_on && is_excepted(service_.settings().exceptions, *said.excepted, unix_now_ns()))
      continue;
    if (goes_on) tell(*said.excepted, pid);
    said.excepted.reset();
  }
}

void Lookout::tend(int64_t now_ns) {
  const auto now = std::chrono::steady_clock::now();
  if (now - tended_ < kSurveyEvery && !(options_.view != nullptr && LiveView::is_displaced()))
    return;
  tended_ = now;
  keeper_.tend(now_ns);
  release_the_excepted();

  Meters& meters = service_.meters();
  const auto [samples, lost, judged, blind] = std::exchange(uncounted_, {});
  meters.add(Meter::kSamples, "", samples);
  meters.add(Meter::kLostRecords, "", lost);
  meters.add(Meter::kWindows, "judged", judged);
  meters.add(Meter::kWindows, "blind", blind);
  const bool sees =
      watcher_->can_see() && (!troubled_ns_ || now_ns - *troubled_ns_ > kTroubledForNs);
  meters.set(Meter::kHealthy, "sensor", sees);
  if (options_.view == nullptr && service_.settings().metrics.empty()) return;

  std::vector<Standing> standings = watcher_->standings();
  for (const Standing::State state :
       {Standing::State::kQuiet, Standing::State::kSuspicious, Standing::State::kMalicious}) {
    meters.set(Meter::kProcesses, std::string(name_of(state)),
               std::ranges::count(standings, state, &Standing::state));
  }
  if (options_.view == nullptr) return;
  for (Standing& standing : standings) {
    const auto said = said_.find(standing.process.pid);
    if (said != said_.end() && said->second.excepted) standing.label += ", excepted";
  }
  options_.view->show({options_.run, options_.model->id, now_ns, sees, std::move(standings)});
}

void Lookout::follow_setup() {
  const Setup& setup = service_.setup();
  if (setup.model->id == options_.model->id && setup.settings.reasons == reasons_) return;
  std::set<int32_t> running{-1};
  for (const Standing& standing : watcher_->standings()) running.insert(standing.process.pid);
  std::set<int32_t> known;
  for (const auto& [pid, said] : said_) {
    if (watcher_->is_confirmed(pid)) known.insert(pid);
  }
  watcher_->finish();
  for (const auto& [pid, said] : said_) {
    if (said.alarm_ns >= history_.start_ns()) known.insert(pid);
  }

  const auto retired = std::exchange(options_.model, setup.model);
  reasons_ = setup.settings.reasons;
  known_alarms_ = std::move(known);
  begin_watching();
  const bool judges_all = !judges_processes(setup.model->model);
  history_.retell([&](const live::Event& event) {
    if (judges_all || running.contains(pid_of(event))) watcher_->add(event);
  });
  known_alarms_.reset();
}

Finding Lookout::finish(const std::string& cut_short) {
  watcher_->finish();
  keeper_.add(live::End{now_ns_});
  std::optional<Blindness> blindness = watcher_->blindness();
  if (!blindness && !cut_short.empty()) blindness = Blindness::of_cut(cut_short);
  if (verdict_.verdict == Verdict::kMalicious || !blindness) return verdict_;
  return {.blindness = *blindness};
}

}  // namespace telltale
