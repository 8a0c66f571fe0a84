#include "export/targets.h"

#include <array>

#include "export/c/target.h"
#include "export/verilog/target.h"

namespace telltale::exporting {

std::span<const Target> targets() {
  static constexpr std::array kTargets{
      Target{"c", "C99 without allocation, libc or floating point", write_c, verify_c},
      Target{"verilog", "a synthesizable core, with a testbench", write_verilog, verify_verilog},
  };
  return kTargets;
}

}  // namespace telltale::exporting
