#pragma once

#include <string>

#include "formats/read.h"
#include "report/json.h"

namespace telltale {

/// What was read and skipped, for programs. Keys that do not apply are left out.
Json reading_json(const Reading& reading);

/// The same for people, summarised where there are many runs or channels.
std::string reading_text(const Reading& reading);

}  // namespace telltale
