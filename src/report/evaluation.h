#pragma once

#include <string>
#include <vector>

#include "evaluate/evaluation.h"
#include "report/json.h"

namespace telltale {

std::string evaluation_json(const Evaluation& evaluation);
std::string evaluation_text(const Evaluation& evaluation);

// Their parts, which comparisons and pages share.

inline constexpr std::string_view kNoDoubts = "The audit found nothing amiss.";
inline constexpr std::string_view kGivenModel = "a given model, so fair only if it never saw them";

Json evaluation_object(const Evaluation& evaluation);
/// The same without its lists.
Json figures_json(const Evaluation& evaluation);
/// What was evaluated, and what was held out.
std::string evaluation_scope(const Evaluation& evaluation);
/// Sentences on unknown verdicts, behaviours and alarms.
std::vector<std::string> evaluation_remarks(const Evaluation& evaluation);
std::string audit_text(const std::optional<std::vector<Doubt>>& doubts);
std::string rate_text(double rate);
std::string interval_text(const Evaluation& evaluation, double Metrics::*metric);

}  // namespace telltale
