#pragma once

#include <string>

#include "export/job.h"

namespace telltale::exporting::onnx {

/// Windows to test with, as doubles: for each its steps, the model's log-odds, those that
/// `scan` gives, the run's duration,
/// each step's length, and the values step by step. Real ones come first, and then changed ones:
/// cut short, with gaps, zeros or wild values. Notes their number in the bundle.
std::string make_cases(const Job& job, Bundle& bundle);

}  // namespace telltale::exporting::onnx
