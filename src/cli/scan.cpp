#include <fmt/core.h>

#include "cli/attempts.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"
#include "cli/session.h"
#include "cli/verdicts.h"
#include "report/finding.h"
#include "report/html/explanation_page.h"
#include "watch/explain_subject.h"
#include "watch/scanner.h"

namespace telltale {
namespace {

class Scan {
 public:
  Scan(const Model& model, const Arguments& arguments)
      : model_(model), arguments_(arguments), scanner_(model) {}

  void scan_file(const std::string& path) {
    const std::vector<Judged> subjects = subjects_of(read_input(path, arguments_));
    alone_ = arguments_.files.size() == 1 && subjects.size() == 1;
    for (const Judged& subject : subjects) scan(subject);
  }

  void scan_target() {
    const std::string run = target_name(arguments_);
    // Only a page needs all the samples kept.
    if (judges_processes(model_) && arguments_.report.empty())
      return show(watch_target(model_, arguments_, watch_options(run)));
    scan({.name = run, .log = log_target(model_, arguments_)});
  }

  int finish() const {
    if (!arguments_.json) tally_.print();
    if (most_suspicious_) {
      write_file(arguments_.report,
                 explanation_page(explain_subject(model_, *most_suspicious_, {reasons()})));
    }
    return tally_.exit_code();
  }

 private:
  size_t reasons() const { return arguments_.reasons.value_or(kUsualReasons); }

  WatchOptions watch_options(const std::string& run) const {
    WatchOptions options{run, reasons()};
    options.on_finding = [](const Finding& finding) {
      if (!finding.trouble.empty()) print_warning(finding.blindness.reason);
    };
    if (!arguments_.windows) return options;
    options.on_window = [this, run](const Place& window, double log_odds) {
      print_result((arguments_.json ? window_json : window_text)(run, window, log_odds));
    };
    return options;
  }

  void scan(const Judged& subject) {
    const Finding finding = scanner_(subject, watch_options(subject.name));
    show(finding);
    if (arguments_.report.empty() ||
        (most_suspicious_ && !is_more_suspicious(finding.score, highest_score_)))
      return;
    most_suspicious_ = subject;
    highest_score_ = finding.score;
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
  Scanner scanner_;
  VerdictTally tally_;
  bool alone_ = true;
  std::optional<Judged> most_suspicious_;  ///< Only if a page is to show it.
  double highest_score_ = kMissing;
};

}  // namespace

int run_scan(const Arguments& arguments) {
  warn_of_idle_target_flags(arguments);
  if (wants_monitor(arguments)) {
    warn_if_given(arguments, {"--reasons"}, "a monitor gives alerts, and ranks nothing");
    return scan_monitor_command(arguments, false);
  }
  check_output(arguments.report, arguments);
  require_files_or_target("scan", arguments);
  const Model model = chosen_model(arguments);
  Scan scan(model, arguments);
  if (has_target(arguments)) scan.scan_target();
  Attempts attempt;
  for (const std::string& path : arguments.files) attempt([&] { scan.scan_file(path); });
  return attempt.exit_code(scan.finish());
}

}  // namespace telltale
