#include "code/analysis/trace.h"

#include <algorithm>
#include <numeric>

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

/// Keeps the local variables of a callee apart from its caller's.
constexpr int32_t kFrameBytes = 168;
constexpr int32_t kLargestFrame = 1 << 24;

using Kind = Step::Kind;
using Node = FlowGraph::Node;

/// A call that is not written out.
Trace summary(Kind kind) {
  return {Step{.instruction = {.writes = kResultRegister}, .kind = kind}};
}

/// Follows what a timer instruction gives besides the time. The intrinsic for `rdtscp` stores that
/// through a pointer, which is none of the program's work.
class TimerResult {
 public:
  bool is_stored_by(const Instruction& instruction) {
    const bool copies = instruction.op == Op::kMove && (instruction.reads & holders_) != 0;
    if (instruction.op == Op::kTimer) {
      holders_ = instruction.writes;
    } else {
      holders_ = copies ? holders_ | instruction.writes : holders_ & ~instruction.writes;
    }
    return copies && instruction.stores;
  }

 private:
  Registers holders_ = 0;
};

/// Whether a call never returns: it ends its function, or the stack protector's check skips it.
bool reports_failure(const FlowGraph& graph, Node node) {
  constexpr int32_t kCanarySlot = 0x28;
  if (graph[node].op != Op::kCall) return false;
  if (node + 1 == graph.size()) return true;
  return node >= 2 && graph[node - 1].op == Op::kBranch &&
         graph[node - 1].target == graph[node].end() && graph[node - 2].stack_slot == kCanarySlot;
}

/// `starts` has the first step of each node, and then the trace's size.
void link(const FlowGraph& graph, std::span<const Node> nodes, std::span<const int32_t> starts,
          Trace& trace) {
  const auto address_of = [&](Node node) { return graph[node].address; };
  for (size_t index = 0; index < nodes.size(); ++index) {
    const Instruction& instruction = graph[nodes[index]];
    const int32_t at = starts[index + 1] - 1;
    Step& step = trace[at];
    step.falls_through = instruction.falls_through() && index + 1 < nodes.size() &&
                         address_of(nodes[index + 1]) == instruction.end() &&
                         !reports_failure(graph, nodes[index]);
    if (instruction.op == Op::kReturn || graph.leaves(nodes[index])) {
      step.jump = starts.back() - at;
    } else if (instruction.is_branch_or_jump()) {
      const auto target = std::ranges::lower_bound(nodes, instruction.target, {}, address_of);
      const bool inside = target != nodes.end() && address_of(*target) == instruction.target;
      if (inside) step.jump = starts[target - nodes.begin()] - at;
      step.exits =
          !step.in_callee && instruction.op == Op::kBranch && !(inside && step.falls_through);
    }
  }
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
  return write_out({code, work_limit}, graph, nodes, 0);
}

Trace Tracer::write_out(const Job& job, const FlowGraph& graph, std::span<const Node> nodes,
                        int depth) {
  Trace out;
  out.reserve(nodes.size());
  std::vector<int32_t> starts;
  starts.reserve(nodes.size() + 1);
  TimerResult timer_result;
  for (const Node node : nodes) {
    starts.push_back(static_cast<int32_t>(out.size()));
    Step step{.instruction = graph[node], .kind = kind_of(graph, node), .in_callee = depth > 0};
    const bool calls = step.instruction.op == Op::kCall && !reports_failure(graph, node);
    if (calls || graph.leaves(node)) {
      const Trace callee = follow(job, step.instruction, depth + 1);
      out.insert(out.end(), callee.begin(), callee.end());
    }
    if (timer_result.is_stored_by(step.instruction)) step.kind = Kind::kOther;
    step.instruction.stack_slot = step.instruction.stack_slot % kLargestFrame + depth * kFrameBytes;
    out.push_back(step);
  }
  starts.push_back(static_cast<int32_t>(out.size()));
  link(graph, nodes, starts, out);
  return out;
}

Kind Tracer::kind_of(const FlowGraph& graph, Node node) const {
  const Instruction& instruction = graph[node];
  switch (instruction.op) {
    case Op::kFlush:
      return Kind::kFlush;
    case Op::kFence:
      return Kind::kFence;
    case Op::kTimer:
      return Kind::kTimer;
    case Op::kSystemCall:
      return is_clock_system_call(graph, node) ? Kind::kClock : Kind::kOpaque;
    default:
      return instruction.stores && instruction.memory == Memory::kComputed ? Kind::kStore
                                                                           : Kind::kOther;
  }
}

Trace Tracer::follow(const Job& job, const Instruction& call, int depth) {
  if (depth > kDeepestCall || disassembler_.decoded() >= job.work_limit)
    return summary(Kind::kOpaque);
  const auto target = call.pointer != 0 ? job.code.pointer_at(call.pointer) : call.target;
  if (!target) return summary(Kind::kUnresolved);
  if (*target == 0) return summary(Kind::kOpaque);
  if (job.code.in_vdso(*target)) return summary(Kind::kClock);

  const auto version = job.code.version_at(*target);
  if (!version) return trace_callee(job, call, *target, depth);
  const CacheKey key{*version * (kDeepestCall + 1) + depth, *target};
  if (const Trace* known = callees_.find(key)) return *known;
  Trace callee = trace_callee(job, call, *target, depth);
  const bool cut_short = disassembler_.decoded() >= job.work_limit;
  if (!cut_short) callees_.put(key, callee, kCacheEntryBytes + callee.size() * sizeof(Step));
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
  if (function.end - start >= kLargestCalleeBytes) return summary(Kind::kOpaque);
  code.bytes.resize(code.range().within(function).size());
  const FlowGraph graph(disassembler_, code, {start}, kLargestCallee);
  if (graph.size() == 0 || graph.truncated()) return summary(Kind::kOpaque);

  std::vector<Node> nodes(graph.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  // The C library reaches the vdso through a register, but shows its purpose in its fallback.
  if (std::ranges::any_of(nodes, [&](Node node) { return is_clock_system_call(graph, node); })) {
    return summary(Kind::kClock);
  }
  Trace out = write_out(job, graph, nodes, depth);
  // Nothing is timed across such a call, so only a flush or a reading makes it worth its room.
  const bool opaque =
      has(out, Kind::kOpaque) && std::ranges::none_of(out, [](const Step& step) {
        return step.reads_time() || step.kind == Kind::kFlush || step.kind == Kind::kUnresolved;
      });
  if (opaque || out.size() > kLongestCalleeTrace) return summary(Kind::kOpaque);
  return out;
}

bool Tracer::is_clock_system_call(const FlowGraph& graph, FlowGraph::Node node) const {
  if (graph[node].op != Op::kSystemCall) return false;
  const auto number =
      system_call_number(graph, node, disassembler_.decoder().system_call_register());
  return number && code::is_clock_system_call(disassembler_.architecture(), *number);
}

}  // namespace telltale::code
