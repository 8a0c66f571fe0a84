#include "code/analysis/call_site.h"

#include "code/analysis/system_call_number.h"
#include "code/decode/system_calls.h"

namespace telltale::code {
namespace {

using Node = FlowGraph::Node;
using Base = ReturnAddress::Base;

constexpr Node kStepsAfterSystemCall = 2;
constexpr int kLongestWayOut = 48;
/// A frame record holds the caller's frame pointer, and then the return address.
constexpr ReturnAddress kInFrameRecord{Base::kFramePointer, 8};

std::optional<Node> system_call_near(const FlowGraph& graph, Node node) {
  Node call = node;
  while (graph[call].op != Op::kSystemCall) {
    if (call == 0 || node - call == kStepsAfterSystemCall) return std::nullopt;
    --call;
    if (graph[call].end() != graph[call + 1].address || !graph[call].falls_through())
      return std::nullopt;
  }
  return call;
}

/// Follows the function to its return, taking no branch, and sees what it does to the stack.
ReturnAddress return_address_at(Architecture architecture, const FlowGraph& graph, Node node) {
  const bool has_link_register = architecture == Architecture::kAArch64;
  int offset = 0;
  for (int step = 0; step < kLongestWayOut && node != FlowGraph::kNoNode; ++step) {
    const Instruction& instruction = graph[node];
    if (instruction.leaves_frame) return kInFrameRecord;
    if (instruction.op == Op::kReturn) {
      if (has_link_register) return {Base::kLinkRegister};
      return {offset < 0 ? Base::kUnknown : Base::kStackPointer, static_cast<uint16_t>(offset)};
    }
    if (instruction.op == Op::kTrap) break;
    offset += instruction.frees_stack;
    node = graph.find(instruction.op == Op::kJump ? instruction.target : instruction.end());
  }
  return {};
}

}  // namespace

CallSite study_call_site(const Disassembler& disassembler, const FlowGraph& graph, Node node,
                         const Surroundings& surroundings, Mix& mix) {
  const Architecture architecture = disassembler.architecture();
  const Decoder& decoder = disassembler.decoder();
  CallSite site;
  if (const std::optional<Node> call = system_call_near(graph, node)) {
    const auto number = system_call_number(graph, *call, decoder.system_call_register());
    mix[number ? system_call_channel(architecture, *number) : mix_channel("code.syscall.other")] =
        1;
    site.made = number ? system_call_numbered(architecture, *number) : SystemCall::kPassedIn;
    if (!surroundings.in_loop) site.caller = return_address_at(architecture, graph, node);
  } else if (node > 0 && graph[node - 1].op == Op::kCall) {
    const auto number = system_call_number(graph, node - 1, decoder.first_argument_register());
    if (number) site.passed = system_call_numbered(architecture, *number);
  }
  return site;
}

}  // namespace telltale::code
