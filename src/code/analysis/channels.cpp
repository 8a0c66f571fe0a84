#include "code/analysis/channels.h"

#include <algorithm>

#include "code/analysis/load_patterns.h"
#include "code/analysis/probes.h"

namespace telltale::code {
namespace {

using Kind = Step::Kind;

constexpr size_t kFenceSteps = 12;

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

bool has_fenced_reading(Steps trace) {
  for (size_t at = 0; at < trace.size(); ++at) {
    if (!trace[at].reads_time()) continue;
    const Range near = Range::around(at, kFenceSteps, kFenceSteps).within({0, trace.size()});
    if (has(trace.subspan(near.start, near.size()), Kind::kFence)) return true;
  }
  return false;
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
  const auto mark = [&](size_t channel, bool found) {
    if (found) mix[channel] = 1;
  };
  const bool flushes = has(trace, Kind::kFlush);
  const bool reads_time = std::ranges::any_of(trace, &Step::reads_time);
  if (!flushes && !reads_time) return;
  mark(mix_channel("code.reach.flush"), flushes);
  mark(mix_channel("code.reach.timer"), has(trace, Kind::kTimer));
  mark(mix_channel("code.reach.clock_call"), has(trace, Kind::kClock));
  mark(mix_channel("code.reach.fenced_timer"), has_fenced_reading(trace));
  mark(mix_channel("code.reach.flush_and_timer"), flushes && reads_time);

  const Probes probes = find_probes(trace);
  mark(mix_channel("code.reach.timed_flush"), probes.timed_flush);
  mark(mix_channel("code.reach.timed_load"), probes.timed_load);
  mark(mix_channel("code.reach.timed_walk"), probes.timed_walk);
  mark(mix_channel("code.reach.cache_probe"), probes.cache_probe);
  mark(mix_channel("code.function.measures"), probes.outside_callees);
}

void mark_walk_timer(Mix& mix) {
  const float at_reading =
      std::max(mix[mix_channel("code.at.timer")], mix[mix_channel("code.at.fence")]);
  mix[mix_channel("code.at.walk_timer")] = at_reading * mix[mix_channel("code.reach.timed_walk")];
}

}  // namespace telltale::code
