#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "code/analysis/code_view.h"
#include "code/analysis/disassembler.h"
#include "code/analysis/surroundings.h"
#include "code/analysis/trace.h"
#include "code/lru_cache.h"
#include "code/mix.h"
#include "code/system_call.h"

namespace telltale::code {

enum class Effort : uint8_t {
  kGlance,    ///< A dozen instructions, which stand in for the function.
  kThorough,  ///< The loops, their callees, and the callers of a small function.
};

struct Analysis {
  Mix mix{};
  CallSite call;
  Range loop;  ///< The innermost; without one, the function.
  uint64_t function_start = 0;
  Effort effort = Effort::kGlance;
  bool unresolved_calls = false;  ///< Some callee was out of sight for want of a live process.
};

/// Works out the mix at an address, for one architecture.
class Analyzer {
 public:
  explicit Analyzer(Architecture architecture) : disassembler_(architecture) {}
  Analyzer(const Analyzer&) = delete;
  Analyzer& operator=(const Analyzer&) = delete;

  /// Nothing if there is no instruction. A glance that meets a flush, a timer or a system call
  /// turns thorough.
  std::optional<Analysis> analyze(CodeView& code, uint64_t address, Effort effort);
  /// The instructions decoded so far.
  uint64_t work() const { return disassembler_.decoded(); }

 private:
  struct Function {
    Range range;
    FlowGraph graph;
    std::optional<Analysis> callers;  ///< The reach of the loops that call it, once asked for.
  };

  std::optional<Analysis> glance(CodeView& code, uint64_t address);
  std::optional<Analysis> study(CodeView& code, uint64_t address);
  std::shared_ptr<Function> function_round(CodeView& code, uint64_t address);
  Trace add_reach(CodeView& code, const FlowGraph& graph, const Surroundings& surroundings,
                  Analysis& out);
  Analysis lent_by_callers(CodeView& code, const Function& callee);
  void add_callers(CodeView& code, const Function& callee, int levels, Analysis& out);

  Disassembler disassembler_;
  Tracer tracer_{disassembler_};
  LruCache<std::shared_ptr<Function>> functions_{32};
  uint64_t work_limit_ = 0;  ///< For the analysis under way.
};

}  // namespace telltale::code
