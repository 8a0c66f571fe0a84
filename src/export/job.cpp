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
  // A vector of the integer program is a step, and one of ONNX a window, which may be a whole run.
  constexpr size_t kMostValues = size_t{1} << 22;
  const size_t wanted = job.options.vectors;
  size_t steps = 0;
  size_t windows = 0;
  size_t values = 0;
  for (const Recording& run : runs) {
    if (steps >= wanted && (windows >= wanted || values >= kMostValues)) break;
    const Frame& frame = job.real.emplace_back(framer.frame(part_read(model, run)));
    steps += frame.steps;
    windows += model.plan.windowing.windows(frame.steps).size();
    values += frame.values.size();
  }
  return job;
}

}  // namespace telltale::exporting
