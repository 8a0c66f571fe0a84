#include "cli/subjects.h"

#include "watch/explain_log.h"

namespace telltale {

std::vector<Judged> subjects_of(const Reading& reading) {
  std::vector<Judged> subjects;
  for (const Recording& run : reading.runs) {
    const auto& log = run.columns().live_log;
    if (log && !subjects.empty() && subjects.back().log == log) continue;
    subjects.push_back({reading.name_of(run), run, log});
  }
  return subjects;
}

Explanation explain_subject(const Model& model, const Judged& subject,
                            const ExplainOptions& options) {
  return subject.log ? explain_log(model, subject.log, subject.name, options)
                     : explain_fully(model, *subject.run, options);
}

}  // namespace telltale
