#pragma once

#include <string>

#include "explain/finding.h"

namespace telltale {

std::string finding_json(const Finding& finding);
/// One line, followed by the reasons and places if `detailed`.
std::string finding_text(const Finding& finding, bool detailed);

std::string window_json(const std::string& run, const Place& window, double log_odds);
std::string window_text(const std::string& run, const Place& window, double log_odds);

}  // namespace telltale
