#include <algorithm>
#include <map>
#include <numeric>

#include "base/statistics.h"
#include "learn/monitor/graphs.h"

namespace telltale {
namespace {

/// A visit, and what is round it.
struct Passage {
  const Visit& visit;
  const Visit* next;  ///< If it follows at once.
  bool is_first;      ///< None comes just before.
  bool touches_start;
  bool touches_end;
};

std::vector<Passage> passages_of(const Corpus& corpus, size_t program, double frame_s) {
  std::vector<Passage> passages;
  for (const Take& take : corpus.takes) {
    if (take.program != program) continue;
    for (size_t i = 0; i < take.visits.size(); ++i) {
      const Visit& visit = take.visits[i];
      const bool goes_on = i + 1 < take.visits.size() &&
                           take.visits[i + 1].begin_s - visit.end_s <= corpus.long_gap_s;
      const bool touches_start = visit.begin_s < 2 * frame_s;
      const bool touches_end = visit.end_s > take.duration_s - 3 * frame_s;
      passages.push_back({visit, goes_on ? &take.visits[i + 1] : nullptr,
                          i == 0 || passages.back().next == nullptr, touches_start, touches_end});
    }
  }
  return passages;
}

/// A capture may begin and end anywhere, so its edges count only if no run was seen to do so.
void mark_starts_and_ends(const std::vector<Passage>& passages, StateGraph& graph) {
  for (const bool at_edges : {false, true}) {
    const bool has_start = std::ranges::any_of(graph.states, &State::is_start);
    const bool has_end = std::ranges::any_of(graph.states, &State::is_end);
    for (const Passage& passage : passages) {
      State& state = graph.states[passage.visit.state];
      state.is_start |= !has_start && passage.is_first && passage.touches_start == at_edges;
      state.is_end |= !has_end && passage.next == nullptr && passage.touches_end == at_edges;
    }
  }
}

/// Far below what was seen, and the further the more the times vary and the fewer they are.
void set_times(const std::vector<Passage>& passages, double frame_s, StateGraph& graph) {
  constexpr double kSpreadsBelow = 4;
  constexpr double kMostOfShortest = 0.7;
  constexpr double kSpreadIfUnknown = 0.5;
  std::vector<std::vector<double>> logs(graph.states.size());
  std::vector<std::vector<double>> all(graph.states.size());
  for (const Passage& passage : passages) {
    const double length_s = passage.visit.end_s - passage.visit.begin_s;
    all[passage.visit.state].push_back(length_s);
    if (!passage.touches_start && !passage.touches_end)
      logs[passage.visit.state].push_back(std::log(length_s));
  }
  for (size_t i = 0; i < logs.size(); ++i) {
    // What a capture's edge cut off can only make the limit more lenient.
    if (logs[i].empty()) logs[i] = {std::log(std::ranges::min(all[i]))};
  }
  std::vector<double> means;
  std::vector<double> squares;
  double freedom = 0;
  for (const std::vector<double>& of_state : logs) {
    means.push_back(std::reduce(of_state.begin(), of_state.end()) / std::ssize(of_state));
    squares.push_back(0);
    for (const double value : of_state)
      squares.back() += (value - means.back()) * (value - means.back());
    freedom += std::max<double>(0, std::ssize(of_state) - 1);
  }
  const double pooled =
      (std::reduce(squares.begin(), squares.end()) + kSpreadIfUnknown * kSpreadIfUnknown / 4) /
      (freedom + 0.25);
  for (size_t i = 0; i < graph.states.size(); ++i) {
    graph.states[i].typical_s = median(all[i]);
    const auto count = static_cast<double>(logs[i].size());
    const double variance =
        std::max(pooled, squares[i] / std::max(1.0, count - 1)) * (1 + 1 / count);
    const double least_s = std::min(std::exp(means[i] - kSpreadsBelow * std::sqrt(variance)),
                                    kMostOfShortest * std::exp(std::ranges::min(logs[i])));
    graph.states[i].shortest_s = std::max(0.0, least_s - frame_s);
  }
}

}  // namespace

StateGraph graph_of(const Corpus& corpus, size_t program, double frame_s) {
  StateGraph graph{corpus.programs[program]};
  for (const std::string& name : corpus.state_names[program]) graph.states.push_back({name});
  const std::vector<Passage> passages = passages_of(corpus, program, frame_s);
  for (const Passage& passage : passages) {
    State& state = graph.states[passage.visit.state];
    if (passage.next != nullptr && !state.leads_to(passage.next->state))
      state.next.push_back(passage.next->state);
  }
  for (State& state : graph.states) std::ranges::sort(state.next);
  mark_starts_and_ends(passages, graph);
  set_times(passages, frame_s, graph);
  return graph;
}

void open_unsettled(const Corpus& corpus, size_t program, StateGraph& graph) {
  constexpr size_t kRareAmong = 8;
  std::map<std::pair<size_t, size_t>, size_t> counts;
  size_t most = 0;
  for (const Passage& passage : passages_of(corpus, program, 0)) {
    if (passage.next != nullptr)
      most = std::max(most, ++counts[{passage.visit.state, passage.next->state}]);
  }
  const auto open = [&](size_t index) {
    State& state = graph.states[index];
    state.shortest_s = 0;
    state.next.resize(graph.states.size());
    std::iota(state.next.begin(), state.next.end(), 0);
    std::erase(state.next, index);
  };
  for (const auto& [transition, count] : counts) {
    if (corpus.has_rows() && count == 1 && most > 2) open(transition.first);
    if (corpus.has_rows() || count * kRareAmong > most) continue;
    for (size_t index = 0; index < graph.states.size(); ++index) {
      open(index);
      graph.states[index].is_start = graph.states[index].is_end = true;
    }
  }
}

}  // namespace telltale
