#include "export/targets.h"

#include <array>

#include "export/bpf/target.h"
#include "export/c/target.h"
#include "export/onnx/target.h"
#include "export/verilog/target.h"

namespace telltale::exporting {

std::span<const Target> targets() {
  static constexpr std::array kTargets{
      Target{"c", "C99 without allocation, libc or floating point", write_c, verify_c},
      Target{"verilog", "a synthesizable core, with a testbench", write_verilog, verify_verilog},
      Target{"bpf", "an eBPF program that scores in the kernel, for watch --bpf", write_bpf,
             verify_bpf},
      Target{"onnx", "a graph in floating point, with its features", write_onnx, verify_onnx,
             false},
  };
  return kTargets;
}

}  // namespace telltale::exporting
