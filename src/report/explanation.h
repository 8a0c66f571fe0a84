#pragma once

#include <string>

#include "explain/explanation.h"

namespace telltale {

/// The finding's line, with the rankings added.
std::string explanation_json(const Explanation& explanation);
std::string explanation_text(const Explanation& explanation);

/// For flame graphs: a line for each call stack, weighted in thousandths of a log-odd.
std::string folded_stacks(const Explanation& explanation);
/// The Trace Event Format, which Perfetto opens. Without times, a step lasts a microsecond.
std::string perfetto_trace(const Explanation& explanation);

/// Sentences on how the telling steps lie, and on how far to trust the ranking.
std::vector<std::string> explanation_remarks(const Explanation& explanation);
/// Whether a straight line says too little of the model near this run.
bool fits_poorly(const Explanation& explanation);

}  // namespace telltale
