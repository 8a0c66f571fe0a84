#include "code/analysis/probes.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "code/analysis/load_patterns.h"

namespace telltale::code {
namespace {

using Kind = Step::Kind;

// Generous enough for unoptimised code that goes through helpers.
constexpr size_t kLongestTimed = 256;
constexpr size_t kLongestTimedAccess = 80;
constexpr int kLongestRound = 128;
constexpr size_t kLongestFencedLoad = 12;
/// The line itself, and the pointers that lead to it.
constexpr int kMostLoadsOfOneAccess = 4;
constexpr int kFewestUnrolledLoads = 4;

bool is_branch(const Step& step) { return step.instruction.op == Op::kBranch; }
bool jumps_back(const Step& step) { return step.jump < 0; }
bool loads(const Step& step) { return step.instruction.loads_data(); }
bool stores(const Step& step) { return step.instruction.stores_data(); }
bool is_unknown(const Step& step) {
  return step.kind == Kind::kOpaque || step.kind == Kind::kUnresolved;
}

/// Whether a loop does nothing but load from line after line. A search has a second way out.
bool is_walk(Steps loop) {
  if (std::ranges::count_if(loop, is_branch) != 1 || std::ranges::any_of(loop, is_unknown) ||
      std::ranges::any_of(loop, &Step::reads_time)) {
    return false;
  }
  const LoadUses uses = load_uses(loop, true);
  return !uses.worked_on &&
         (uses.discarded > 0 || (uses.scattered > 0 && !has(loop, Kind::kStore)));
}

/// The steps from the target of a backward jump up to that jump; none if there is no such jump.
Steps loop_ending_at(Steps trace, size_t at) {
  const int length = -trace[at].jump;
  return length > 0 && length < kLongestRound ? trace.subspan(at - length, length + 1) : Steps();
}

bool has_walk(Steps trace) {
  for (size_t at = 0; at < trace.size(); ++at) {
    if (is_walk(loop_ending_at(trace, at))) return true;
  }
  return false;
}

/// All that can run after a reading of the time, up to the next.
struct Interval {
  size_t start = 0;
  std::vector<size_t> steps;  ///< Depth first, which is the order in which straight code runs.
  std::vector<size_t> ends;
  ptrdiff_t forks = 0;  ///< Branches of which both arms lead to an end.

  bool repeats() const { return std::ranges::count(ends, start) != 0; }
};

/// Drops the steps that lead to no reading: the handling of errors, such as a smashed stack.
void drop_dead_ends(Steps trace, Interval& interval) {
  std::vector<bool> live(trace.size() + 1);
  for (const size_t end : interval.ends) live[end] = true;
  const auto live_arms = [&](size_t at) {
    return (trace[at].falls_through && live[at + 1] ? 1 : 0) +
           (trace[at].jump != 0 && live[at + trace[at].jump] ? 1 : 0);
  };
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t index = interval.steps.size(); index-- > 0;) {
      const size_t at = interval.steps[index];
      if (live[at] || live_arms(at) == 0) continue;
      live[at] = true;
      grew = true;
    }
  }
  std::erase_if(interval.steps, [&](size_t at) { return !live[at]; });
  interval.forks = std::ranges::count(interval.steps, 2, live_arms);
}

/// Whether a branch tests the status that a clock call has just returned, and not the time.
bool checks_status(Steps trace, size_t branch) {
  constexpr size_t kStepsFromClock = 3;
  if (branch < kStepsFromClock || trace[branch - kStepsFromClock].kind != Kind::kClock)
    return false;
  const Instruction& test = trace[branch - 1].instruction;
  return test.op == Op::kCompare && !test.loads && test.reads == kResultRegister;
}

Interval interval_after(Steps trace, size_t start) {
  Interval interval{.start = start};
  std::vector<bool> seen(trace.size());
  std::vector<size_t> pending;
  const auto leave = [&](size_t at) {
    if (trace[at].jump != 0) pending.push_back(at + trace[at].jump);
    if (trace[at].falls_through) pending.push_back(at + 1);
  };
  for (leave(start); !pending.empty();) {
    const size_t at = pending.back();
    pending.pop_back();
    if (at >= trace.size() || seen[at]) continue;
    seen[at] = true;
    if (trace[at].reads_time()) {
      interval.ends.push_back(at);
    } else {
      interval.steps.push_back(at);
      leave(at);
    }
  }
  if (interval.ends.size() == 1) drop_dead_ends(trace, interval);
  return interval;
}

std::vector<Interval> measurements_in(Steps trace) {
  std::vector<Interval> intervals;
  std::vector<size_t> polls;
  for (size_t at = 0; at < trace.size(); ++at) {
    if (!trace[at].reads_time()) continue;
    intervals.push_back(interval_after(trace, at));
    if (intervals.back().repeats()) polls.push_back(at);
  }
  std::erase_if(intervals, [&](const Interval& interval) {
    return interval.ends.size() != 1 || std::ranges::count(polls, interval.ends[0]) != 0 ||
           trace[interval.ends[0]].kind != trace[interval.start].kind ||
           interval.steps.size() > kLongestTimed ||
           std::ranges::any_of(interval.steps, [&](size_t at) {
             return (trace[at].exits && !checks_status(trace, at)) || is_unknown(trace[at]);
           });
  });
  return intervals;
}

/// Whether a trace flushes again and again what it never writes, so that nothing is persisted.
bool flushes_in_vain(Steps trace) {
  return std::ranges::any_of(trace, &Step::exits) && !has(trace, Kind::kStore) &&
         std::ranges::none_of(trace, is_unknown);
}

Probes judge_branching(Steps trace, const Interval& interval, Steps timed) {
  if (has(timed, Kind::kFlush)) {
    const bool repeated = std::ranges::any_of(trace.subspan(interval.ends[0]), jumps_back);
    const bool probes = repeated && flushes_in_vain(trace) && load_uses(timed, false).computed == 0;
    return {.timed_flush = probes, .cache_probe = probes};
  }
  return {.timed_walk = std::ranges::any_of(
              interval.steps, [&](size_t at) { return is_walk(loop_ending_at(trace, at)); })};
}

Probes judge_straight(Steps trace, Steps timed) {
  const bool brief = timed.size() <= kLongestTimedAccess;
  const auto writes = std::ranges::count(timed, Kind::kStore, &Step::kind);
  if (has(timed, Kind::kFlush)) {
    const bool probes = brief && writes == 0;
    return {.timed_flush = probes, .cache_probe = probes};
  }
  const LoadUses uses = load_uses(timed, false);
  if (uses.worked_on || writes > 1) return {};
  if (std::max(uses.scattered, uses.discarded) >= kFewestUnrolledLoads) return {.timed_walk = true};
  // A global that is written back is an accumulator.
  const bool accesses =
      uses.computed > 0 || (uses.global > 0 && std::ranges::none_of(timed, stores));
  if (!brief || !accesses || uses.computed > kMostLoadsOfOneAccess) return {};
  const bool bare = writes == 0 && (uses.discarded > 0 || has(timed, Kind::kFence));
  return {.timed_load = true, .cache_probe = bare || has(trace, Kind::kFlush) || has_walk(trace)};
}

/// Where a counting thread is the timer, its readings are loads too: load, fence, load, fence,
/// load.
std::optional<size_t> load_timed_by_counter(Steps trace) {
  const auto reads_counter = [&](size_t from, size_t to) {
    return std::ranges::any_of(trace.subspan(from, std::min(to, trace.size()) - from), loads);
  };
  std::optional<size_t> last;
  for (size_t at = 0; at < trace.size(); ++at) {
    if (trace[at].kind != Kind::kFence) continue;
    if (last && at - *last <= kLongestFencedLoad) {
      const Steps fenced = trace.subspan(*last, at - *last);
      if (std::ranges::any_of(fenced, loads) && std::ranges::none_of(fenced, is_branch) &&
          !has(fenced, Kind::kFlush) && std::ranges::none_of(fenced, stores) &&
          reads_counter(*last - std::min(*last, kLongestFencedLoad), *last) &&
          reads_counter(at, at + kLongestFencedLoad)) {
        return at;
      }
    }
    last = at;
  }
  return std::nullopt;
}

}  // namespace

Probes find_probes(Steps trace) {
  Probes all;
  Trace timed;
  for (const Interval& interval : measurements_in(trace)) {
    timed.clear();
    for (const size_t at : interval.steps) timed.push_back(trace[at]);
    // With a flush in reach, a choice of what to time does not make a search of it.
    const bool only_chooses = interval.forks == 1 && has(trace, Kind::kFlush) &&
                              std::ranges::none_of(timed, jumps_back) &&
                              std::ranges::none_of(timed, stores);
    const Probes one = interval.forks == 0 || only_chooses
                           ? judge_straight(trace, timed)
                           : judge_branching(trace, interval, timed);
    all.timed_flush |= one.timed_flush;
    all.timed_load |= one.timed_load;
    all.timed_walk |= one.timed_walk;
    all.cache_probe |= one.cache_probe;
    all.outside_callees |= (one.timed_load || one.timed_walk || one.timed_flush) &&
                           !std::ranges::all_of(timed, &Step::in_callee);
  }
  if (all.cache_probe || !has(trace, Kind::kFlush)) return all;
  if (const auto fence = load_timed_by_counter(trace)) {
    all.cache_probe = true;
    all.outside_callees |= !trace[*fence].in_callee;
  }
  return all;
}

bool may_serve_probe(Steps loop) {
  return has(loop, Kind::kFlush) || std::ranges::any_of(loop, &Step::reads_time) || has_walk(loop);
}

}  // namespace telltale::code
