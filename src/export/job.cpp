#include "export/job.h"

#include "base/error.h"
#include "export/names.h"
#include "integer/lower.h"
#include "models/judge.h"

namespace telltale::exporting {

const integer::Program& Job::program(integer::Style style) const {
  if (!programs_.contains(style)) programs_.emplace(style, integer::lower(model, style));
  return programs_.at(style);
}

Job make_job(const Model& model, Options options, const std::vector<Recording>& runs) {
  if (!is_identifier(options.name)) {
    throw Error("the name '" + options.name + "' is no identifier",
                "start with a letter, and use only letters, digits and _");
  }
  Job job{model, std::move(options)};
  Framer framer(model.plan.graph.inputs(), model.plan.grid);
  size_t steps = 0;
  for (size_t i = 0; i < runs.size() && steps < job.options.vectors; ++i) {
    job.real.push_back(framer.frame(part_read(model, runs[i])));
    steps += job.real.back().steps;
  }
  return job;
}

}  // namespace telltale::exporting
