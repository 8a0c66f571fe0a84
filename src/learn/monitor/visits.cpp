#include "learn/monitor/visits.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/statistics.h"

namespace telltale {
namespace {

constexpr size_t kMostStates = 256;

double length_of(const Annotation& span) { return span.end_s - span.begin_s; }

std::vector<Annotation> plain_spans(const Take& take) {
  constexpr double kBriefShare = 0.25;
  std::vector<Annotation> spans = take.info.annotations;
  std::ranges::stable_sort(spans, {}, &Annotation::begin_s);
  for (size_t i = 0; i < spans.size(); ++i) {
    if (std::isinf(spans[i].end_s) && i + 1 < spans.size()) spans[i].end_s = spans[i + 1].begin_s;
    spans[i].end_s = std::min(spans[i].end_s, take.duration_s);
  }
  std::erase_if(spans, [](const Annotation& span) { return length_of(span) <= 0; });
  std::ranges::stable_sort(
      spans, {}, [](const Annotation& span) { return std::pair(span.begin_s, -span.end_s); });

  std::vector<Annotation> plain;
  for (size_t i = 0; i < spans.size();) {
    size_t after = i + 1;
    double covered_s = 0;
    for (; after < spans.size() && spans[after].end_s <= spans[i].end_s + 1e-9; ++after)
      covered_s += length_of(spans[after]);
    const bool is_container = covered_s > kBriefShare * length_of(spans[i]);
    if (!is_container) plain.push_back(spans[i]);
    i = is_container ? i + 1 : after;
  }
  return plain;
}

/// Joins visits of one state that only a short gap parts.
void join_visits(Corpus& corpus) {
  std::vector<double> lengths;
  std::vector<double> gaps{0};
  for (const Take& take : corpus.takes) {
    for (size_t i = 0; i < take.visits.size(); ++i) {
      lengths.push_back(take.visits[i].end_s - take.visits[i].begin_s);
      if (i > 0) gaps.push_back(take.visits[i].begin_s - take.visits[i - 1].end_s);
    }
  }
  corpus.long_gap_s = std::max(quantile(lengths, 0.6) / 3, 3 * quantile(gaps, 0.4));
  for (Take& take : corpus.takes) {
    std::vector<Visit> joined;
    for (const Visit& visit : take.visits) {
      if (joined.empty() || joined.back().state != visit.state ||
          visit.begin_s - joined.back().end_s > corpus.long_gap_s) {
        joined.push_back(visit);
      }
      joined.back().end_s = visit.end_s;
    }
    take.visits = std::move(joined);
  }
}

}  // namespace

void read_visits(Corpus& corpus,
                 const std::function<bool(size_t, const std::string&)>& is_ignored) {
  corpus.state_names.assign(corpus.programs.size(), {});
  for (Take& take : corpus.takes) {
    std::vector<std::string>& names = corpus.state_names[take.program];
    take.visits.clear();
    for (const Annotation& span : plain_spans(take)) {
      if (is_ignored && is_ignored(take.program, span.label)) continue;
      const size_t state = std::ranges::find(names, span.label) - names.begin();
      if (state == names.size()) names.push_back(span.label);
      if (state == kMostStates) {
        throw Error(fmt::format("{}: more than {} different labels", take.run->name, kMostStates),
                    "labels name states; to pass over them, give --discover");
      }
      take.visits.push_back({state, span.begin_s, span.end_s});
    }
  }
  join_visits(corpus);
}

void label_frames(Corpus& corpus, double span_s) {
  for (Take& take : corpus.takes) {
    take.states.clear();
    auto visit = take.visits.begin();
    for (const SignalFrame& frame : take.frames) {
      const double at_s = frame.middle_s();
      while (visit != take.visits.end() && visit->end_s <= at_s) ++visit;
      const double since_s = visit == take.visits.begin() ? HUGE_VAL : at_s - visit[-1].end_s;
      const double until_s = visit == take.visits.end() ? HUGE_VAL : visit->begin_s - at_s;
      int state = kInBetween;
      if (until_s <= -span_s / 2 && visit->end_s - at_s >= span_s / 2) {
        state = static_cast<int>(visit->state);
      } else if (std::min(since_s, until_s) > span_s && since_s + until_s > corpus.long_gap_s) {
        state = kIdle;
      }
      take.states.push_back(frame.is_blind ? kInBetween : state);
    }
  }
}

}  // namespace telltale
