#pragma once

#include "export/job.h"
#include "export/template.h"

// An integer program as C99.
namespace telltale::exporting {

/// `name`, `NAME`, `heading`, and `one`: the log-odds' unit.
Blanks c_blanks(const Job& job);

/// NAME.h and NAME.c.
std::vector<File> c_source(const Job& job);

}  // namespace telltale::exporting
