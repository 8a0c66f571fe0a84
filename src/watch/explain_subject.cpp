#include "watch/explain_subject.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "explain/discretion.h"
#include "explain/places.h"
#include "watch/watcher.h"

namespace telltale {
namespace {

constexpr size_t kMostFunctions = 50;
constexpr double kLeastShareOfFirst = 1e-4;
/// Innocent samples part two bursts if they fill a row, and stand for this much processor time.
constexpr int64_t kLeastPauseNs = 50'000'000;
constexpr double kLeastShareOfHeaviestBurst = 0.05;

using Ticks = std::span<const live::Tick* const>;

struct JudgedProcess {
  const live::ProcessRows* process = nullptr;
  Recording recording;
  Judgement judgement;
};

/// The process of the verdict's first place; without one, the process that scores highest.
std::optional<JudgedProcess> most_suspicious(const Model& model,
                                             const std::shared_ptr<const live::Log>& log,
                                             const std::vector<live::ProcessRows>& processes,
                                             const Finding& verdict) {
  const bool is_named = verdict.verdict == Verdict::kMalicious && verdict.where[0].thread;
  Judge judge(model);
  std::optional<JudgedProcess> best;
  for (const live::ProcessRows& process : processes) {
    if (is_named && process.identity.pid != verdict.where[0].thread->pid) continue;
    Recording recording = live::recording_of(log, process, verdict.run);
    Judgement judgement = judge(recording);
    if (judgement.verdict == Verdict::kUnknown) continue;
    if (!best || judgement.score > best->judgement.score)
      best = JudgedProcess{&process, std::move(recording), std::move(judgement)};
  }
  return best;
}

/// A span of steps, with the times of the samples that are to blame in it if there are any.
struct Burst {
  WeightedSpan span;
  double start_s = kMissing;
  double end_s = kMissing;
};

/// Passes the weight of an explanation's steps on to code, as a watcher blames it.
class Blame {
 public:
  Blame(const Model& model, const live::Header& header, const JudgedProcess& subject,
        const Explanation& explanation)
      : judge_(model, header),
        process_(*subject.process),
        identity_(std::make_shared<const Thread>(process_.identity)),
        telling_row_(
            process_.rows[subject.judgement.windows[subject.judgement.telling_window].end - 1]),
        explanation_(explanation) {
    std::ranges::copy_if(process_.ticks, std::back_inserter(traced_),
                         [](const live::Tick* tick) { return !tick->registers.empty(); });
  }

  std::vector<HotFunction> functions(Window steps, size_t most) {
    Suspects suspects;
    double weight = 0;
    for (size_t step = steps.begin; step < steps.end; ++step) {
      const double own = explanation_.step_weights[step];
      if (own <= 0) continue;
      weight += own;
      const Ticks ticks = ticks_of({step, step + 1});
      for (const live::Tick* tick : ticks) suspects.add(*tick, identity_, own / ticks.size());
    }
    std::vector<HotFunction> ranked = suspects.functions(
        [this](const live::Tick& tick) { return suspicion(tick); }, most, kLeastShareOfFirst);
    for (HotFunction& function : ranked) function.weight *= weight;
    return ranked;
  }

  /// Windows blur when something ran: they overlap, rows pass slowly between close looks, and
  /// traffic shows only after many requests. So the samples set the spans, and the steps only weigh
  /// them.
  std::vector<Burst> bursts() {
    std::vector<Burst> found;
    if (explanation_.recording.trace() == nullptr) {
      for (const Window ticks : blamed_stretches()) found.push_back(burst_of(ticks));
    }
    std::ranges::stable_sort(found, {}, [](const Burst& one) { return -one.span.weight; });
    const double least = found.empty() ? 0 : kLeastShareOfHeaviestBurst * found[0].span.weight;
    std::erase_if(found, [&](const Burst& one) { return one.span.weight <= least; });
    if (!found.empty()) return found;
    for (const WeightedSpan& span : explanation_.spans) found.push_back({span});
    return found;
  }

  Place place_of(const Burst& burst) {
    Place place = is_missing(burst.start_s)
                      ? place_in(explanation_.recording, explanation_.frame, burst.span.steps)
                      : Place{burst.start_s, burst.end_s};
    place.weight = burst.span.weight;
    place.thread = *identity_;
    if (std::vector<HotFunction> first = functions(burst.span.steps, 1); !first.empty()) {
      place.thread = std::move(first[0].thread);
      place.site = std::move(first[0].site);
    }
    return place;
  }

 private:
  Ticks ticks_of(Window steps) const {
    const Recording& recording = explanation_.recording;
    const size_t begin = recording.first_row() + explanation_.frame.row_edges[steps.begin];
    const size_t end = recording.first_row() + explanation_.frame.row_edges[steps.end];
    if (recording.trace() != nullptr) return Ticks(traced_).subspan(begin, end - begin);
    const std::vector<size_t>& edges = process_.tick_edges;
    return Ticks(process_.ticks).subspan(edges[begin], edges[end] - edges[begin]);
  }

  double suspicion(const live::Tick& tick) {
    const auto [entry, is_new] = known_.try_emplace({tick.code->id, tick.call.is_request()});
    if (is_new) entry->second = judge_.suspicion(tick, telling_row_);
    return entry->second;
  }

  /// As indexes of the process's ticks.
  std::vector<Window> blamed_stretches() {
    std::vector<Window> stretches;
    int64_t pause_ns = 0;
    for (size_t i = 0; i < process_.tick_edges.back(); ++i) {
      const live::Tick& tick = *process_.ticks[i];
      if (!is_in_probe(*tick.code) && suspicion(tick) < 0.5) {
        pause_ns += tick.period_ns;
        continue;
      }
      if (stretches.empty() ||
          (pause_ns >= kLeastPauseNs && i - stretches.back().end >= live::kSamplesInGroup)) {
        stretches.push_back({i});
      }
      stretches.back().end = i + 1;
      pause_ns = 0;
    }
    return stretches;
  }

  Burst burst_of(Window ticks) const {
    const auto row_after = [&](size_t tick) -> size_t {
      return std::ranges::upper_bound(process_.tick_edges, tick) - process_.tick_edges.begin();
    };
    const Window steps{row_after(ticks.begin) - 1, row_after(ticks.end - 1)};
    const auto weights = std::span(explanation_.step_weights).subspan(steps.begin, steps.size());
    const live::Tick& first = *process_.ticks[ticks.begin];
    return {{steps, std::accumulate(weights.begin(), weights.end(), 0.0),
             static_cast<double>(steps.begin + steps.end) / 2},
            std::max(0.0, live::seconds(first.time_ns - first.period_ns)),
            live::seconds(process_.ticks[ticks.end - 1]->time_ns)};
  }

  RowJudge judge_;
  const live::ProcessRows& process_;
  std::shared_ptr<const Thread> identity_;
  const live::Row& telling_row_;
  const Explanation& explanation_;
  std::vector<const live::Tick*> traced_;
  std::map<std::pair<uint64_t, bool>, double> known_;  ///< By code, and whether it is a request.
};

/// A close look puts most of a run's steps into a small part of its time.
Pattern pattern_in_time(const Explanation& explanation) {
  const std::vector<double>& edges_s = explanation.frame.edges_s;
  double covered_s = 0;
  double covered_steps = 0;
  for (const WeightedSpan& span : explanation.spans) {
    covered_s += edges_s[span.steps.end] - edges_s[span.steps.begin];
    covered_steps += static_cast<double>(span.steps.size());
  }
  const double share = covered_s / (edges_s.back() - edges_s.front());
  return pattern_of(explanation.spans,
                    share > 0 ? std::llround(covered_steps / share) : explanation.frame.steps);
}

Explanation explain_process(const Model& model, const live::Header& header,
                            const JudgedProcess& subject, Finding verdict,
                            const ExplainOptions& options) {
  Explanation result = explain_fully(model, subject.recording, options);
  if (result.recording.trace() == nullptr) {
    for (double& edge_s : result.frame.edges_s) edge_s += subject.process->rows[0].start_s;
  }
  Blame blame(model, header, subject, result);
  result.functions = blame.functions({0, result.frame.steps}, kMostFunctions);
  result.stacks.clear();
  const Thread& identity = subject.process->identity;
  for (const HotFunction& function : result.functions)
    result.stacks[{identity.program, function_name(function.site)}] += function.weight;

  std::vector<Place> places;
  std::vector<WeightedSpan> spans;
  for (const Burst& burst : blame.bursts()) {
    places.push_back(blame.place_of(burst));
    spans.push_back(burst.span);
  }
  result.spans = std::move(spans);
  result.pattern = pattern_in_time(result);
  // The incidents of other processes follow, as the watcher found them.
  for (Place& place : verdict.where) {
    if (result.spans.empty() || (place.thread && place.thread->pid != identity.pid))
      places.push_back(std::move(place));
  }
  verdict.where = std::move(places);
  if (!verdict.why) verdict.why = std::move(result.finding.why);
  result.finding = std::move(verdict);
  return result;
}

}  // namespace

Explanation explain_subject(const Model& model, const Judged& subject,
                            const ExplainOptions& options) {
  const std::shared_ptr<const live::Log>& log = subject.log;
  if (!log || !judges_processes(model)) {
    Explanation result = explain_fully(model, subject.as_one_run(), options);
    if (log && result.finding.why && result.recording.trace() != nullptr)
      withhold_values(*result.finding.why);
    return result;
  }
  Finding verdict = watch_log(model, *log, {subject.name, options.reasons});
  const std::vector<live::ProcessRows> processes = live::rows_by_process(*log);
  const std::optional<JudgedProcess> prime = verdict.verdict == Verdict::kUnknown
                                                 ? std::nullopt
                                                 : most_suspicious(model, log, processes, verdict);
  if (!prime) return {std::move(verdict), live::recording_of(log, {}, subject.name)};
  return explain_process(model, log->header, *prime, std::move(verdict), options);
}

}  // namespace telltale
