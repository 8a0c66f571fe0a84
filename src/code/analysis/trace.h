#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "code/analysis/flow_graph.h"
#include "code/lru_cache.h"

namespace telltale::code {

/// An instruction or a call, as far as it matters to what is being timed.
enum class Step : uint8_t {
  kOther,
  kLoad,  ///< Scalar, from a computed address.
  kGlobalLoad,
  kGlobalStore,
  kFlush,
  kFence,
  kTimer,  ///< An instruction of the program's own.
  kClock,  ///< A call that ends in the vdso or a clock system call.
  kLoopBack,
  kOpaque,      ///< A system call, or a callee that is too large, too deep or unknown.
  kUnresolved,  ///< A call through a pointer that could not be read.
};

/// Code in order of address, with small callees written out in place of their calls. Unoptimised
/// code, where each flush and timer read has a function of its own, then looks like optimised code.
using Trace = std::vector<Step>;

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

  void append(const Job& job, const FlowGraph& graph, FlowGraph::Node node, int depth, Trace& out);
  Trace follow(const Job& job, const Instruction& call, int depth);
  Trace trace_callee(const Job& job, const Instruction& call, uint64_t start, int depth);
  bool is_clock_system_call(const FlowGraph& graph, FlowGraph::Node node) const;

  Disassembler& disassembler_;
  LruCache<Trace> callees_{256 << 10};  ///< Weighed in bytes.
};

}  // namespace telltale::code
