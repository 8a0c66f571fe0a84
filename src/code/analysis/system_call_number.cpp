#include "code/analysis/system_call_number.h"

#include <bit>
#include <vector>

namespace telltale::code {

std::optional<int32_t> system_call_number(const FlowGraph& graph, FlowGraph::Node node,
                                          Registers number_register) {
  struct Search {
    FlowGraph::Node before;
    Registers wanted;
  };
  std::vector<Search> queue = {{node, number_register}};
  std::vector<bool> seen(graph.size());
  for (size_t next = 0; next < queue.size(); ++next) {
    const auto [before, wanted] = queue[next];
    for (const FlowGraph::Node earlier : graph.predecessors(before)) {
      if (seen[earlier]) continue;
      seen[earlier] = true;
      const Instruction& instruction = graph[earlier];
      const bool calls = instruction.op == Op::kCall || instruction.op == Op::kSystemCall;
      if (calls && wanted == number_register) continue;  // Which may overwrite it.
      if ((instruction.writes & wanted) == 0) {
        queue.push_back({earlier, wanted});
      } else if (instruction.op == Op::kMove && !instruction.loads) {
        if (instruction.has_immediate) return instruction.immediate;
        if (std::has_single_bit(instruction.reads)) queue.push_back({earlier, instruction.reads});
      }
    }
  }
  return std::nullopt;
}

}  // namespace telltale::code
