#pragma once

#include "export/job.h"

namespace telltale::exporting {

/// NAME.bpf.c, the NAME.bpf.o that clang makes of it, and vectors.
Bundle write_bpf(const Job& job);
std::string verify_bpf(const Job& job, const Bundle& bundle);

}  // namespace telltale::exporting
