#pragma once

#include "export/job.h"

namespace telltale::exporting {

/// The source, and a test program with its vectors.
Bundle write_c(const Job& job);
std::string verify_c(const Job& job, const Bundle& bundle);

}  // namespace telltale::exporting
