#include "formats/subjects.h"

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

}  // namespace telltale
