#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "explain/explanation.h"
#include "formats/read.h"

namespace telltale {

/// What gets one verdict: a run, or all the processes of one of Telltale's own recordings.
struct Judged {
  std::string name;
  std::optional<Recording> run;
  std::shared_ptr<const live::Log> log;  ///< If there is one, it is judged in place of the run.
};

std::vector<Judged> subjects_of(const Reading& reading);

Explanation explain_subject(const Model& model, const Judged& subject,
                            const ExplainOptions& options);

/// Of several runs, a page shows the first with the highest score. An unknown one has none.
inline bool is_more_suspicious(double score, double than) {
  return std::fmax(-1, score) > std::fmax(-1, than);
}

}  // namespace telltale
