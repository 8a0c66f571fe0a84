#pragma once

#include <set>
#include <string>
#include <string_view>

#include "recording/recording.h"

namespace telltale {

/// "No Malware", "no_malware" and "NO-MALWARE" are one label, as are "0" and "0.0".
std::string label_key(std::string_view label);

/// Every label that the run has in any row, as it is written.
std::set<std::string_view> labels_in(const Recording& run);

}  // namespace telltale
