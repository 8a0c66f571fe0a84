#include "learn/held_out.h"

#include <algorithm>

#include "base/parallel.h"
#include "learn/learners/forest.h"

namespace telltale {

RunMargins held_out_margins(const std::vector<RunWindows>& runs,
                            const std::vector<RunWindows>& tested, std::span<const size_t> fold_of,
                            size_t most_per_class,
                            const std::function<Form(const Examples&)>& fit) {
  RunMargins margins(runs.size());
  parallel_for(std::ranges::max(fold_of) + 1, [&](size_t fold) {
    const Form form = fit(gather_examples(runs, most_per_class, [&](size_t run, Label label) {
      return fold_of[run] == fold ? std::nullopt : std::optional(label != kBenignLabel);
    }));
    for (size_t run = 0; run < runs.size(); ++run) {
      if (fold_of[run] == fold) margins[run] = form.margins(tested[run].features);
    }
  });
  return margins;
}

Form fit_quick_forest(const Examples& examples) {
  if (examples.labels.empty()) return Form(TreeEnsemble({}, examples.rows.columns()));
  return Form(fit_extra_trees(examples, {.trees = 30, .depth = 14, .seed = 1}));
}

RunMargins quick_margins(const std::vector<RunWindows>& runs, std::span<const size_t> fold_of,
                         size_t most_per_class) {
  return held_out_margins(runs, runs, fold_of, most_per_class, fit_quick_forest);
}

Outcomes outcomes_of(const std::vector<RunWindows>& runs, const RunMargins& margins) {
  Outcomes outcomes;
  for (size_t run = 0; run < runs.size(); ++run) {
    for (size_t i = 0; i < margins[run].size(); ++i) {
      outcomes.add(margins[run][i], runs[run].labels[i] != kBenignLabel);
    }
  }
  return outcomes;
}

}  // namespace telltale
