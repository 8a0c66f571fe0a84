#include "watch/watcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace telltale {
namespace {

constexpr size_t kMostIncidentsKept = 100;
constexpr double kLeastSampleHz = 50;

std::vector<live::Tick> bare(const std::vector<OwnedTick>& ticks) {
  std::vector<live::Tick> all(ticks.size());
  std::ranges::transform(ticks, all.begin(), &OwnedTick::tick);
  return all;
}

}  // namespace

Watcher::Watcher(const Model& model, const live::Header& header, WatchOptions options)
    : header_(header),
      options_(std::move(options)),
      judge_(model, header),
      by_process_(judges_processes(model)),
      target_{live::Grouper(header)},
      interval_start_s_(live::seconds(options_.start_ns)) {
  require_windows(model);
  lack_ = judge_.lack();
  if (by_process_ && header.sample_hz < kLeastSampleHz) {
    lack_ = {fmt::format("{:g} timer samples a second are too few to judge by", header.sample_hz),
             fmt::format("sample with -F {:g} or more", kLeastSampleHz)};
  }
  if (lack_) tell(Finding{.blindness = *lack_, .trouble = "blind"});
}

void require_windows(const Model& model) {
  if (!model.plan.windowing.whole_run()) return;
  throw Error("this model judges whole runs, so it cannot watch",
              "train it with --for live, or use: telltale scan -m MODEL -- COMMAND");
}

Finding watch_log(const Model& model, const live::Log& log, WatchOptions options) {
  Watcher watcher(model, log.header, std::move(options));
  for (const live::Event& event : log.events) watcher.add(event);
  return watcher.finish(log.cut_short);
}

void Watcher::add(const live::Event& event) {
  if (!lack_) std::visit([this](const auto& concrete) { take(concrete); }, event);
}

void Watcher::tell(std::optional<Finding> finding) {
  if (!finding) return;
  finding->run = options_.run;
  options_.on_finding(*finding);
}

void Watcher::take(const live::Process& process) {
  take(live::Exit{process.time_ns, process.identity.pid});
  processes_.emplace(
      process.identity.pid,
      Subject{live::Grouper(header_), std::make_shared<const Thread>(process.identity)});
}

void Watcher::take(const live::Exit& exit) {
  if (auto gone = processes_.extract(exit.pid)) close(gone.mapped());
}

void Watcher::take(const live::Trouble& trouble) {
  // Whether an uncounted event matters shows in the windows, which know what the model needs.
  const auto is_subject = [&](const live::EventName& event) { return event.name == trouble.event; };
  const bool of_event = std::ranges::any_of(header_.events, is_subject) ||
                        std::ranges::any_of(header_.sample_events, is_subject);
  tell(of_event ? health_.report(trouble) : health_.note(trouble));
}

void Watcher::take(const live::Tick& tick) {
  Subject& subject = processes_.at(tick.pid);
  subject.busy_ns += tick.period_ns;
  if (!by_process_) {
    target_.ticks.push_back({tick, subject.process});
    subject.has_run = true;
    return steer(subject);
  }
  tell(health_.note(tick));
  subject.ticks.push_back({tick, subject.process});
  subject.leads.add(tick);
  if (tick.call.is_request()) subject.last_request = subject.ticks.back();
  if (std::optional<live::Row> row = subject.grouper.add(tick)) {
    // Requests may be so seldom sampled that a whole incident has none to name.
    if (subject.grouper.traffic().is_unanswered()) subject.ticks.push_back(*subject.last_request);
    add_row(subject, std::move(*row), tick.time_ns);
  }
  steer(subject);
}

void Watcher::steer(Subject& subject) {
  const bool has_lead = subject.leads.is_open() || subject.grouper.traffic().is_doubtful;
  const Stream& stream = subject.stream;
  // Counts of the whole target do not say whose they are, so whatever runs is traced.
  const bool wanted = by_process_ ? stream.is_suspicious() || stream.wants_trace(judge_.model()) ||
                                        (has_lead && !stream.is_confirmed())
                                  : target_.stream.wants_trace(judge_.model()) &&
                                        (subject.has_run || subject.wants_look);
  if (std::exchange(subject.wants_look, wanted) != wanted)
    options_.on_suspicion(subject.process->pid, wanted);
}

void Watcher::take(const live::Counts& counts) {
  const double now_s = live::seconds(counts.time_ns);
  if (!by_process_) {
    const double start_s = std::exchange(interval_start_s_, now_s);
    add_row(target_, live::interval_row(header_, bare(target_.ticks), start_s, counts),
            counts.time_ns);
  }
  if (!judge_.model().second_stage) return;
  apply(target_.stream.wait(judge_, now_s, options_.reasons));
  for (auto& [pid, subject] : processes_) {
    apply(subject.stream.wait(judge_, now_s, options_.reasons));
    steer(subject);
    subject.has_run = false;
  }
}

void Watcher::add_row(Subject& subject, live::Row row, int64_t time_ns) {
  Stream::Update update =
      subject.stream.add(judge_, std::move(row), subject.ticks, options_.reasons);
  subject.ticks.clear();
  if (!update.log_odds) return;
  if (options_.on_window) {
    Place window{update.window_start_s, live::seconds(time_ns)};
    if (subject.process) window.thread = *subject.process;
    options_.on_window(window, *update.log_odds);
  }
  tell(health_.note_window(!is_missing(*update.log_odds), time_ns));
  apply(std::move(update));
}

void Watcher::apply(Stream::Update update) {
  tell(std::move(update.alarm));
  if (update.denial && (!denial_ || update.denial->score > denial_->score)) denial_ = update.denial;
  if (update.incident) keep(std::move(*update.incident));
  if (update.activity && !activity_) activity_ = update.activity;
  tell(std::move(update.activity));
}

void Watcher::close(Subject& subject) {
  peak_ = std::max(peak_, subject.stream.peak());
  apply(subject.stream.close(judge_, options_.reasons));
  if (subject.wants_look) options_.on_suspicion(subject.process->pid, false);
  if (subject.process && (judge_.model().test.is_unresolved(subject.stream.pending()) ||
                          subject.leads.is_unresolved()))
    health_.note_unresolved(*subject.process);
}

void Watcher::keep(Finding incident) {
  const auto rank = [](const Finding& finding) {
    return std::pair(-finding.score, finding.alarm_s);
  };
  incidents_.insert(std::ranges::upper_bound(incidents_, rank(incident), {}, rank),
                    std::move(incident));
  if (incidents_.size() > kMostIncidentsKept) incidents_.pop_back();
}

std::vector<Standing> Watcher::standings() const {
  std::vector<Standing> standings;
  const auto add = [&](const Subject& subject, const Thread& process) {
    Standing& standing = standings.emplace_back(subject.stream.standing(judge_.model()));
    standing.process = process;
    standing.busy_ns = subject.busy_ns;
  };
  if (!by_process_) add(target_, {"(all of them)"});
  for (const auto& [pid, subject] : processes_) add(subject, *subject.process);
  return standings;
}

bool Watcher::is_confirmed(int32_t pid) const {
  const auto found = processes_.find(pid);
  return (by_process_ && found != processes_.end() ? found->second : target_).stream.is_confirmed();
}

Finding Watcher::finish(const std::string& cut_short) {
  for (auto& [pid, subject] : std::exchange(processes_, {})) close(subject);
  close(target_);

  std::optional<Blindness> blindness = this->blindness();
  if (!blindness && !cut_short.empty()) blindness = Blindness::of_cut(cut_short);
  Finding verdict;
  if (!incidents_.empty()) {
    verdict = incidents_.front();
    for (const Finding& other : std::span(incidents_).subspan(1)) {
      verdict.where.insert(verdict.where.end(), other.where.begin(), other.where.end());
    }
  } else if (blindness) {
    verdict.blindness = *blindness;
  } else if (denial_) {
    verdict = *denial_;
    if (activity_) verdict.activity = activity_->activity;
  } else {
    verdict = activity_.value_or(Finding{.verdict = Verdict::kBenign});
    verdict.score = judge_.model().test.score(peak_);
  }
  verdict.run = options_.run;
  return verdict;
}

}  // namespace telltale
