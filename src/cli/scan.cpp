#include <fmt/core.h>

#include "base/error.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/session.h"
#include "cli/subjects.h"
#include "cli/verdicts.h"
#include "explain/places.h"
#include "report/finding.h"
#include "watch/watcher.h"

namespace telltale {
namespace {

class Scan {
 public:
  Scan(const Model& model, const Arguments& arguments)
      : model_(model), arguments_(arguments), judge_(model) {}

  /// A file that cannot be read does not keep the others from their verdicts.
  void scan_file(const std::string& path) {
    try {
      const Reading reading = read_input(path, arguments_);
      const std::vector<Judged> subjects = subjects_of(reading, path);
      alone_ = arguments_.files.size() == 1 && subjects.size() == 1;
      for (const auto& [name, run, log] : subjects) log ? scan_log(log, name) : scan_run(*run);
    } catch (const Error& error) {
      print_error(error);
      failed_ = true;
    }
  }

  void scan_target() {
    const std::string run = target_name(arguments_);
    if (pace_of(model_) == live::Pace::kSampleGroups) {
      return show(watch_target(model_, arguments_, watch_options(run)));
    }
    scan_log(log_target(model_, arguments_), run);
  }

  int finish() const {
    if (!arguments_.json) tally_.print();
    return failed_ ? kExitError : tally_.exit_code();
  }

 private:
  size_t reasons() const { return arguments_.reasons.value_or(kUsualReasons); }

  WatchOptions watch_options(const std::string& run) const {
    WatchOptions options{run, reasons()};
    options.on_finding = [](const Finding& finding) {
      if (!finding.trouble.empty()) print_warning(finding.blindness.reason);
    };
    options.on_window = [this, run](const Place& window, double log_odds) {
      show_window(run, window, log_odds);
    };
    return options;
  }

  void scan_log(const std::shared_ptr<const live::Log>& log, const std::string& run) {
    if (pace_of(model_) == live::Pace::kSampleGroups)
      return show(watch_log(model_, *log, watch_options(run)));
    scan_run(live::recordings_of(log, live::Pace::kIntervals, run)[0]);
  }

  void scan_run(const Recording& recording) {
    const Judgement judgement = judge_(recording);
    for (size_t i = 0; arguments_.windows && i < judgement.windows.size(); ++i) {
      show_window(recording.run(), place_of(judgement.frame, judgement.windows[i]),
                  judgement.log_odds[i]);
    }
    show(explain(model_, recording, judgement, reasons()));
  }

  void show_window(const std::string& run, const Place& window, double log_odds) const {
    if (arguments_.windows)
      print_result((arguments_.json ? window_json : window_text)(run, window, log_odds));
  }

  void show(const Finding& finding) {
    tally_.add(finding.verdict);
    if (!arguments_.windows) {
      const bool detailed = alone_ || arguments_.reasons || finding.verdict == Verdict::kMalicious;
      print_result(arguments_.json ? finding_json(finding) : finding_text(finding, detailed));
    } else if (finding.verdict == Verdict::kUnknown) {
      print_warning(fmt::format("{}: {}", finding.run, finding.blindness.reason),
                    finding.blindness.hint);
    }
  }

  const Model& model_;
  const Arguments& arguments_;
  Judge judge_;
  VerdictTally tally_;
  bool alone_ = true;
  bool failed_ = false;
};

}  // namespace

int run_scan(const Arguments& arguments) {
  if (wants_monitor(arguments)) return scan_monitor_command(arguments, false);
  if (!arguments.report.empty())
    throw Error("scan draws only what a monitor follows", "use: telltale explain --report");
  require_files_or_target("scan", arguments);
  const Model model = chosen_model(arguments);
  Scan scan(model, arguments);
  if (has_target(arguments)) scan.scan_target();
  for (const std::string& path : arguments.files) scan.scan_file(path);
  return scan.finish();
}

}  // namespace telltale
