#pragma once

#include "export/job.h"

namespace telltale::exporting {

enum class Unit : uint8_t { kCore, kFrontEnd };

/// NAME_tb.v, or that of the front end. It plays so many vectors, with random pauses on both
/// streams, and prints "PASS 10000 vectors, latency 4 cycles" or where it failed.
File testbench(const Job& job, Unit tested, size_t vectors);

/// The cycles in what a testbench printed. Throws unless all its vectors passed.
size_t latency_in(const std::string& printed, size_t vectors);

}  // namespace telltale::exporting
