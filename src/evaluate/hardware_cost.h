#pragma once

#include <cstddef>

namespace telltale {

/// Of a detector's Verilog, features included, on a Xilinx 7-series FPGA without block memory.
struct HardwareCost {
  size_t luts = 0;  ///< Those that serve as memory too.
  size_t flip_flops = 0;
  size_t dsps = 0;
  size_t lut_levels = 0;  ///< On the deepest path between registers.
  size_t cycles = 0;      ///< From a window's last sample to its verdict.
  /// Bits that change in simulation, for each verdict. A proxy for energy, and no measurement.
  double toggles = 0;

  size_t area() const { return luts + flip_flops + dsps; }
  /// The proxy for power. Times the delay, it is `toggles`.
  double toggles_per_cycle() const { return toggles / static_cast<double>(cycles); }
};

}  // namespace telltale
