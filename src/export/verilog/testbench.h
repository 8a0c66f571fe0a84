#pragma once

#include "export/job.h"

namespace telltale::exporting {

/// NAME_tb.v, or that of the front end. It plays the vectors with random pauses on both streams,
/// and prints "PASS 10000 vectors, latency 4 cycles" or where it failed.
File testbench(const Job& job, bool of_front_end);

}  // namespace telltale::exporting
