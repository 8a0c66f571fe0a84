#include "code/analysis/trace.h"

#include <algorithm>

#include "code/analysis/boundaries.h"
#include "code/analysis/system_call_number.h"
#include "code/decode/system_calls.h"

namespace telltale::code {
namespace {

/// Enough for a helper that calls a C++ clock, which calls the C library's.
constexpr int kDeepestCall = 3;
constexpr size_t kLargestCallee = 128;
constexpr uint64_t kLargestCalleeBytes = 768;
constexpr size_t kLongestCalleeTrace = 384;
constexpr size_t kCacheEntryBytes = 160;

Step step_of(const Instruction& instruction) {
  if (instruction.op == Op::kFlush) return Step::kFlush;
  if (instruction.op == Op::kFence) return Step::kFence;
  if (instruction.op == Op::kTimer) return Step::kTimer;
  if (instruction.is_branch_or_jump() && instruction.target != 0 &&
      instruction.target <= instruction.address) {
    return Step::kLoopBack;
  }
  if (instruction.vector) return Step::kOther;
  if (instruction.memory == Memory::kComputed && instruction.loads) return Step::kLoad;
  if (instruction.memory == Memory::kGlobal) {
    return instruction.stores ? Step::kGlobalStore : Step::kGlobalLoad;
  }
  return Step::kOther;
}

/// The jump of a linker's stub, which may stand behind a landing pad.
std::optional<Instruction> stub_jump(Disassembler& disassembler, const Excerpt& code) {
  auto instruction = disassembler.at(code, code.start);
  if (instruction && instruction->op == Op::kOther) {
    instruction = disassembler.at(code, instruction->end());
  }
  if (instruction && instruction->op == Op::kJump && instruction->pointer != 0) return instruction;
  return std::nullopt;
}

}  // namespace

Trace Tracer::trace(CodeView& code, const FlowGraph& graph, std::span<const FlowGraph::Node> nodes,
                    uint64_t work_limit) {
  Trace out;
  out.reserve(nodes.size());
  for (const FlowGraph::Node node : nodes) append({code, work_limit}, graph, node, 0, out);
  return out;
}

void Tracer::append(const Job& job, const FlowGraph& graph, FlowGraph::Node node, int depth,
                    Trace& out) {
  const Instruction& instruction = graph[node];
  if (instruction.op == Op::kCall || graph.leaves(node)) {
    const Trace callee = follow(job, instruction, depth + 1);
    out.insert(out.end(), callee.begin(), callee.end());
  } else if (instruction.op == Op::kSystemCall) {
    out.push_back(is_clock_system_call(graph, node) ? Step::kClock : Step::kOpaque);
  } else {
    out.push_back(step_of(instruction));
  }
}

Trace Tracer::follow(const Job& job, const Instruction& call, int depth) {
  if (depth > kDeepestCall || disassembler_.decoded() >= job.work_limit) return {Step::kOpaque};
  const auto target = call.pointer != 0 ? job.code.pointer_at(call.pointer) : call.target;
  if (!target) return {Step::kUnresolved};
  if (*target == 0) return {Step::kOpaque};
  if (job.code.in_vdso(*target)) return {Step::kClock};

  const auto version = job.code.version_at(*target);
  if (!version) return trace_callee(job, call, *target, depth);
  const CacheKey key{*version * (kDeepestCall + 1) + depth, *target};
  if (const Trace* known = callees_.find(key)) return *known;
  Trace callee = trace_callee(job, call, *target, depth);
  const bool cut_short = disassembler_.decoded() >= job.work_limit;
  if (!cut_short) callees_.put(key, callee, kCacheEntryBytes + callee.size());
  return callee;
}

Trace Tracer::trace_callee(const Job& job, const Instruction& call, uint64_t start, int depth) {
  Excerpt code = job.code.read(start, Range::around(start, 0, kLargestCalleeBytes));
  // A stub costs no depth, unless it is reached through a pointer: stubs could lead in a circle.
  if (const auto jump = call.pointer == 0 ? stub_jump(disassembler_, code) : std::nullopt) {
    return follow(job, *jump, depth);
  }
  const auto known = job.code.function_at(start);
  const Range function = known ? *known : guess_function(disassembler_, code, start, start);
  if (function.end - start >= kLargestCalleeBytes) return {Step::kOpaque};
  code.bytes.resize(code.range().within(function).size());
  const FlowGraph graph(disassembler_, code, {start}, kLargestCallee);
  if (graph.size() == 0 || graph.truncated()) return {Step::kOpaque};

  Trace out;
  for (FlowGraph::Node node = 0; node < graph.size(); ++node) {
    // The C library reaches the vdso through a register, but shows its purpose in its fallback.
    if (is_clock_system_call(graph, node)) return {Step::kClock};
    append(job, graph, node, depth, out);
  }
  return out.size() <= kLongestCalleeTrace ? out : Trace{Step::kOpaque};
}

bool Tracer::is_clock_system_call(const FlowGraph& graph, FlowGraph::Node node) const {
  if (graph[node].op != Op::kSystemCall) return false;
  const auto number =
      system_call_number(graph, node, disassembler_.decoder().system_call_register());
  return number && code::is_clock_system_call(disassembler_.architecture(), *number);
}

}  // namespace telltale::code
