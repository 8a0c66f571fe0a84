#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "code/analysis/flow_graph.h"
#include "code/lru_cache.h"

namespace telltale::code {

/// Where a call leaves its result, on every architecture.
constexpr Registers kResultRegister = 1;

/// An instruction or a call, as far as it matters to what is being timed.
struct Step {
  enum class Kind : uint8_t {
    kOther,
    kStore,  ///< To a computed address.
    kFlush,
    kFence,
    kTimer,       ///< An instruction of the program's own.
    kClock,       ///< A call that ends in the vdso or a clock system call.
    kOpaque,      ///< A system call, or a callee that is too large, too deep or unknown.
    kUnresolved,  ///< A call through a pointer that could not be read.
  };

  Instruction instruction;
  Kind kind = Kind::kOther;
  bool in_callee = true;
  bool falls_through = true;  ///< To the next step.
  bool exits = false;         ///< A branch with an arm that leads out of the trace.
  int32_t jump = 0;           ///< How many steps further its branch, jump or return leads, or 0.

  bool reads_time() const { return kind == Kind::kTimer || kind == Kind::kClock; }
};

/// Code in order of address, with small callees written out before their calls. Unoptimised code,
/// where each flush and timer read has a function of its own, then looks like optimised code.
using Trace = std::vector<Step>;
using Steps = std::span<const Step>;

inline bool has(Steps steps, Step::Kind kind) {
  return std::ranges::find(steps, kind, &Step::kind) != steps.end();
}

class Tracer {
 public:
  explicit Tracer(Disassembler& disassembler) : disassembler_(disassembler) {}

  /// Enters no more callees once the disassembler's count has reached `work_limit`.
  Trace trace(CodeView& code, const FlowGraph& graph, std::span<const FlowGraph::Node> nodes,
              uint64_t work_limit);

 private:
  /// What one call of `trace` works with.
  struct Job {
    CodeView& code;
    uint64_t work_limit;
  };

  Trace write_out(const Job& job, const FlowGraph& graph, std::span<const FlowGraph::Node> nodes,
                  int depth);
  Step::Kind kind_of(const FlowGraph& graph, FlowGraph::Node node) const;
  Trace follow(const Job& job, const Instruction& call, int depth);
  Trace trace_callee(const Job& job, const Instruction& call, uint64_t start, int depth);
  bool is_clock_system_call(const FlowGraph& graph, FlowGraph::Node node) const;

  Disassembler& disassembler_;
  LruCache<Trace> callees_{1 << 20};  ///< Weighed in bytes.
};

}  // namespace telltale::code
