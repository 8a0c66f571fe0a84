#pragma once

#include <string_view>

// What a signal's name says about its job. Only the last part of a hierarchical name counts.
namespace telltale {

/// 0 if it does not name a program counter; higher for a surer sign, as "pc" is beside "ip".
int program_counter_rank(std::string_view name);

/// 0 if it does not name a clock; higher for a plainer name, as "clk" is beside "uart_clk".
int clock_rank(std::string_view name);

/// Whether it names a time or a count of cycles: "timestamp", "mcycle", "cycle_count".
bool names_elapsed_time(std::string_view name);

/// Whether a processor calls one of its registers so: "r3", "x10", "sp", "eax".
bool names_a_register(std::string_view name);

}  // namespace telltale
