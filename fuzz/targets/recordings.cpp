#include "harness.h"
#include "recording/live_rows.h"
#include "report/finding.h"
#include "watch/builtin_model.h"
#include "watch/watcher.h"

void telltale::fuzz::try_input(std::string_view bytes) {
  static const Model model = builtin_model();
  const Reading reading = read_as({"telltale"}, bytes);
  const std::shared_ptr<const live::Log> log = reading.runs[0].columns().live_log;
  if (!log) return;
  live::recordings_of(log, live::Pace::kIntervals, "input");
  WatchOptions options;
  options.on_finding = [](const Finding& finding) { finding_json(finding); };
  finding_text(watch_log(model, *log, options), /*detailed=*/true);
}
