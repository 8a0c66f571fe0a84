#include "cli/subjects.h"

#include "watch/explain_log.h"

namespace telltale {

Explanation explain_subject(const Model& model, const Judged& subject,
                            const ExplainOptions& options) {
  return subject.log ? explain_log(model, subject.log, subject.name, options)
                     : explain_fully(model, *subject.run, options);
}

}  // namespace telltale
