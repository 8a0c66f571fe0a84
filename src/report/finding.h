#pragma once

#include <string>

#include "explain/finding.h"

namespace telltale {

std::string finding_json(const Finding& finding);
/// One line, followed by the reasons and places if `detailed`.
std::string finding_text(const Finding& finding, bool detailed);

/// A line for each window of a judgement.
std::string windows_json(const std::string& run, const Judgement& judgement);
std::string windows_text(const std::string& run, const Judgement& judgement);

}  // namespace telltale
