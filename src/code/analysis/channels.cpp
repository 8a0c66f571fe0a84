#include "code/analysis/channels.h"

#include <algorithm>
#include <span>

#include "code/analysis/load_patterns.h"
#include "code/analysis/system_call_number.h"
#include "code/decode/system_calls.h"

namespace telltale::code {
namespace {

using Steps = std::span<const Step>;

// Generous enough for unoptimised code that goes through helpers.
constexpr size_t kLongestTimedLoad = 80;
constexpr size_t kLongestTimed = 128;
constexpr size_t kFenceSteps = 12;
constexpr FlowGraph::Node kStepsAfterSystemCall = 2;

std::optional<size_t> share_channel(Op op) {
  switch (op) {
    case Op::kBranch:
    case Op::kJump:
      return mix_channel("code.loop.branch");
    case Op::kCall:
      return mix_channel("code.loop.call");
    case Op::kAdd:
      return mix_channel("code.loop.add");
    case Op::kMultiply:
      return mix_channel("code.loop.multiply");
    case Op::kRotate:
      return mix_channel("code.loop.rotate");
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return mix_channel("code.loop.shift");
    case Op::kXor:
      return mix_channel("code.loop.xor");
    case Op::kAnd:
    case Op::kLogic:
      return mix_channel("code.loop.logic");
    case Op::kFloat:
      return mix_channel("code.loop.float");
    case Op::kAes:
      return mix_channel("code.loop.aes");
    case Op::kSha:
      return mix_channel("code.loop.sha");
    case Op::kCarrylessMultiply:
      return mix_channel("code.loop.carryless_multiply");
    default:
      return std::nullopt;
  }
}

bool has(Steps steps, Step step) { return std::ranges::find(steps, step) != steps.end(); }

/// Judges what lies between two readings of the same kind of time.
void mark_timed(Steps timed, Mix& mix) {
  if (timed.size() > kLongestTimed || has(timed, Step::kOpaque) || has(timed, Step::kUnresolved)) {
    return;
  }
  const bool flushes = has(timed, Step::kFlush);
  if (flushes) mix[mix_channel("code.reach.timed_flush")] = 1;
  if (has(timed, Step::kLoopBack)) {
    if (has(timed, Step::kLoad)) mix[mix_channel("code.reach.timed_walk")] = 1;
    return;
  }
  // A global that is written back is an accumulator, and one beside a flush says what to flush.
  const bool probes_global =
      has(timed, Step::kGlobalLoad) && !has(timed, Step::kGlobalStore) && !flushes;
  if (timed.size() <= kLongestTimedLoad && (has(timed, Step::kLoad) || probes_global)) {
    mix[mix_channel("code.reach.timed_load")] = 1;
  }
}

/// Marks `channel` and what is timed, if the trace has this way of reading the time.
void mark_readings(Steps trace, Step reading, size_t channel, Mix& mix) {
  std::optional<size_t> last;
  for (size_t at = 0; at < trace.size(); ++at) {
    if (trace[at] != reading) continue;
    mix[channel] = 1;
    const Range near = Range::around(at, kFenceSteps, kFenceSteps).within({0, trace.size()});
    if (has(trace.subspan(near.start, near.size()), Step::kFence)) {
      mix[mix_channel("code.reach.fenced_timer")] = 1;
    }
    if (last) mark_timed(trace.subspan(*last + 1, at - *last - 1), mix);
    last = at;
  }
}

}  // namespace

void mark_last_instruction(const Instruction& instruction, Mix& mix) {
  mix[mix_channel("code.at.load")] = instruction.loads_data();
  mix[mix_channel("code.at.flush")] = instruction.op == Op::kFlush;
  mix[mix_channel("code.at.timer")] = instruction.op == Op::kTimer;
  mix[mix_channel("code.at.fence")] = instruction.op == Op::kFence;
}

void measure_body(const FlowGraph& graph, const Surroundings& surroundings, Mix& mix) {
  std::array<uint16_t, kMixChannels.size()> counts{};
  for (const FlowGraph::Node node : surroundings.body) {
    const Instruction& instruction = graph[node];
    if (const auto channel = share_channel(instruction.op)) ++counts[*channel];
    counts[mix_channel("code.loop.load")] += instruction.loads_data();
    counts[mix_channel("code.loop.store")] += instruction.stores_data();
    counts[mix_channel("code.loop.vector")] += instruction.vector;
  }
  const auto total = static_cast<float>(surroundings.body.size());
  for (size_t channel = 0; channel < counts.size(); ++channel) {
    if (counts[channel] != 0) mix[channel] = static_cast<float>(counts[channel]) / total;
  }
  const LoadPatterns patterns = load_patterns(graph, surroundings);
  mix[mix_channel("code.loads.table_lookup")] = patterns.table_lookup;
  mix[mix_channel("code.loads.pointer_chase")] = patterns.pointer_chase;
  mix[mix_channel("code.loads.large_stride")] = patterns.large_stride;
}

void mark_reach(const Trace& trace, Mix& mix) {
  mark_readings(trace, Step::kTimer, mix_channel("code.reach.timer"), mix);
  mark_readings(trace, Step::kClock, mix_channel("code.reach.clock_call"), mix);
  if (!has(trace, Step::kFlush)) return;
  mix[mix_channel("code.reach.flush")] = 1;
  if (has(trace, Step::kTimer) || has(trace, Step::kClock)) {
    mix[mix_channel("code.reach.flush_and_timer")] = 1;
  }
}

void mark_system_call(const Disassembler& disassembler, const FlowGraph& graph,
                      FlowGraph::Node node, Mix& mix) {
  FlowGraph::Node call = node;
  while (graph[call].op != Op::kSystemCall) {
    if (call == 0 || node - call == kStepsAfterSystemCall) return;
    --call;
    if (graph[call].end() != graph[call + 1].address || !graph[call].falls_through()) return;
  }
  const auto number =
      system_call_number(graph, call, disassembler.decoder().system_call_register());
  mix[number ? system_call_channel(disassembler.architecture(), *number)
             : mix_channel("code.syscall.other")] = 1;
}

}  // namespace telltale::code
