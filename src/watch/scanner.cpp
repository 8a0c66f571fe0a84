#include "watch/scanner.h"

#include "explain/places.h"

namespace telltale {

Finding Scanner::operator()(const Judged& subject, WatchOptions options) {
  if (subject.log && judges_processes(model_)) {
    options.run = subject.name;
    return watch_log(model_, *subject.log, std::move(options));
  }
  const Recording run = subject.as_one_run();
  const Judgement judgement = judge_(run);
  for (size_t i = 0; options.on_window && i < judgement.windows.size(); ++i)
    options.on_window(place_of(judgement.frame, judgement.windows[i]), judgement.log_odds[i]);
  return explain(model_, run, judgement, options.reasons);
}

}  // namespace telltale
