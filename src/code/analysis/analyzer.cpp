#include "code/analysis/analyzer.h"

#include <algorithm>
#include <numeric>

#include "code/analysis/boundaries.h"
#include "code/analysis/call_site.h"
#include "code/analysis/channels.h"
#include "code/analysis/probes.h"

namespace telltale::code {
namespace {

using Node = FlowGraph::Node;

constexpr size_t kGlanceInstructions = 8;
constexpr uint64_t kGlanceBytes = 64;
constexpr uint64_t kGlanceRunUpBytes = 20;

constexpr size_t kStudyInstructions = 640;
constexpr uint64_t kStudyBytes = 4096;
constexpr uint64_t kStudyRunUpBytes = 96;
constexpr uint64_t kGuessRunUpBytes = 768;
constexpr uint64_t kWorkPerStudy = 4000;
/// Graphs are shared by the addresses of one block of this size, if they hold them.
constexpr uint64_t kSharingBytes = 256;

constexpr size_t kLargestHelper = 160;
constexpr uint64_t kCallerSearchBytes = 8192;
constexpr size_t kMostCallers = 4;
constexpr int kCallerLevels = 2;

bool deserves_study(const Instruction& instruction) {
  return instruction.op == Op::kFlush || instruction.op == Op::kTimer ||
         instruction.op == Op::kSystemCall;
}

/// All that the graph alone says.
Analysis describe(const FlowGraph& graph, const Surroundings& surroundings, Range function) {
  Analysis analysis{.loop = function, .function_start = function.start};
  if (surroundings.in_loop) {
    analysis.loop = {graph[surroundings.body.front()].address,
                     graph[surroundings.body.back()].end()};
    // A guessed start can lie inside the loop.
    analysis.function_start = std::min(function.start, analysis.loop.start);
  }
  if (surroundings.previous != FlowGraph::kNoNode) {
    mark_last_instruction(graph[surroundings.previous], analysis.mix);
  }
  measure_body(graph, surroundings, analysis.mix);
  return analysis;
}

}  // namespace

std::optional<Analysis> Analyzer::analyze(CodeView& code, uint64_t address, Effort effort) {
  work_limit_ = work() + kWorkPerStudy;
  auto analysis = effort == Effort::kGlance ? glance(code, address) : study(code, address);
  if (analysis && code.in_vdso(address)) {
    // The timer read here is the kernel's, on behalf of any program that asks for the time.
    analysis->mix[mix_channel("code.at.timer")] = 0;
    analysis->mix[mix_channel("code.at.fence")] = 0;
    analysis->mix[mix_channel("code.at.vdso")] = 1;
  }
  return analysis;
}

std::optional<Analysis> Analyzer::glance(CodeView& code, uint64_t address) {
  const Range near = Range::around(address, kGlanceBytes, kGlanceBytes);
  const Excerpt excerpt = code.read(address, near);
  const auto run_up = run_up_to(disassembler_, excerpt, address, kGlanceRunUpBytes, 0);
  const FlowGraph graph(disassembler_, excerpt, {address}, kGlanceInstructions, run_up);
  const Node node = graph.find(address);
  if (node == FlowGraph::kNoNode) return std::nullopt;
  if (std::ranges::any_of(graph.instructions(), deserves_study)) return study(code, address);
  // Looking up the function would cost as much again.
  const Range seen{graph[0].address, graph.instructions().back().end()};
  return describe(graph, surroundings_of(graph, node, seen), seen);
}

std::optional<Analysis> Analyzer::study(CodeView& code, uint64_t address) {
  const std::shared_ptr<Function> function = function_round(code, address);
  const FlowGraph& graph = function->graph;
  const Node node = graph.find(address);
  if (node == FlowGraph::kNoNode) return std::nullopt;

  const Surroundings surroundings = surroundings_of(graph, node, function->range);
  Analysis analysis = describe(graph, surroundings, function->range);
  analysis.effort = Effort::kThorough;
  analysis.call = study_call_site(disassembler_, graph, node, surroundings, analysis.mix);
  if (code.in_vdso(address)) return analysis;

  const Trace trace = add_reach(code, graph, surroundings, analysis);
  if (!surroundings.in_loop || may_serve_probe(trace)) {
    if (!function->callers) function->callers = lent_by_callers(code, *function);
    std::ranges::transform(analysis.mix, function->callers->mix, analysis.mix.begin(),
                           std::ranges::max);
    analysis.unresolved_calls |= function->callers->unresolved_calls;
  }
  mark_walk_timer(analysis.mix);
  return analysis;
}

Trace Analyzer::add_reach(CodeView& code, const FlowGraph& graph, const Surroundings& surroundings,
                          Analysis& out) {
  Trace trace = tracer_.trace(code, graph, surroundings.reach, work_limit_);
  mark_reach(trace, out.mix);
  out.unresolved_calls |= has(trace, Step::Kind::kUnresolved);
  return trace;
}

std::shared_ptr<Analyzer::Function> Analyzer::function_round(CodeView& code, uint64_t address) {
  const auto version = code.version_at(address);
  const CacheKey key{version.value_or(0), address / kSharingBytes};
  if (const auto* known = version ? functions_.find(key) : nullptr) {
    const FlowGraph& graph = (*known)->graph;
    const Node node = graph.find(address);
    if (node != FlowGraph::kNoNode && (*known)->range.contains(address) && graph.is_inner(node)) {
      return *known;
    }
  }

  const Range near = Range::around(address, kStudyBytes, kStudyBytes);
  std::optional<Range> range = code.function_at(address);
  const Excerpt excerpt = code.read(address, near.within(range.value_or(near)));
  if (!range) {
    const uint64_t from = Range::around(address, kGuessRunUpBytes, 0).within(excerpt.range()).start;
    range = guess_function(disassembler_, excerpt, from, address);
  }
  const auto run_up = run_up_to(disassembler_, excerpt, address, kStudyRunUpBytes, range->start);
  auto function = std::make_shared<Function>(Function{
      *range,
      FlowGraph(disassembler_, excerpt, {address, range->start}, kStudyInstructions, run_up)});
  if (version) functions_.put(key, function);
  return function;
}

Analysis Analyzer::lent_by_callers(CodeView& code, const Function& callee) {
  Analysis lent;
  add_callers(code, callee, kCallerLevels, lent);
  bool measures = false;
  if (lent.mix[mix_channel("code.reach.cache_probe")] > 0 ||
      lent.mix[mix_channel("code.reach.timed_walk")] > 0) {
    // The readings round a timed loop are out of that loop's own reach.
    std::vector<Node> nodes(callee.graph.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    measures = find_probes(tracer_.trace(code, callee.graph, nodes, work_limit_)).outside_callees;
  }
  lent.mix[mix_channel("code.function.measures")] = measures;
  return lent;
}

/// A sample does not say who called. But the loop that drives a small helper is nearly always in
/// the same source file, so the code nearby is searched for calls to it.
void Analyzer::add_callers(CodeView& code, const Function& callee, int levels, Analysis& out) {
  if (levels == 0 || callee.graph.size() > kLargestHelper) return;
  const uint64_t start = callee.range.start;
  const Excerpt near =
      code.read(start, Range::around(start, kCallerSearchBytes, kCallerSearchBytes));
  std::vector<uint64_t> calls = disassembler_.decoder().find_calls(near.bytes, near.start, start);
  // What is called from all over serves no loop in particular.
  if (calls.size() > kMostCallers) return;
  for (const uint64_t call : calls) {
    if (work() >= work_limit_) return;
    const std::shared_ptr<Function> caller = function_round(code, call);
    const Node node = caller->graph.find(call);
    if (node == FlowGraph::kNoNode) continue;
    const Surroundings surroundings = surroundings_of(caller->graph, node, caller->range);
    if (surroundings.in_loop) {
      add_reach(code, caller->graph, surroundings, out);
    } else {
      add_callers(code, *caller, levels - 1, out);
    }
  }
}

}  // namespace telltale::code
