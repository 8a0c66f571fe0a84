#include "formats/subjects.h"

#include "recording/live_rows.h"

namespace telltale {

Recording Judged::as_one_run() const {
  return log ? live::recordings_of(log, live::Pace::kIntervals, name)[0] : run.value();
}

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
