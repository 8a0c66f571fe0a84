#pragma once

#include <array>
#include <string>

#include "explain/finding.h"
#include "report/json.h"

namespace telltale {

std::string finding_json(const Finding& finding);
/// One line, followed by the reasons and places if `detailed`.
std::string finding_text(const Finding& finding, bool detailed);

std::string window_json(const std::string& run, const Place& window, double log_odds);
std::string window_text(const std::string& run, const Place& window, double log_odds);

// Their parts, which explanations share.
Json finding_object(const Finding& finding);
Json place_json(const Place& place);
std::string span_text(const Place& place);
/// File and line, or else the module.
std::string source_text(const Site& site);
/// A sentence on what the second stage said; empty if it was not asked.
std::string confirmation_text(const Finding& finding);

/// For people: its name, its value and the typical one.
std::array<std::string, 3> reason_cells(const Reason& reason);

}  // namespace telltale
