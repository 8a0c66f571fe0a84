#pragma once

#include "export/job.h"

namespace telltale::exporting {

/// NAME.onnx, and a test script with its cases.
Bundle write_onnx(const Job& job);
std::string verify_onnx(const Job& job, const Bundle& bundle);

}  // namespace telltale::exporting
