#include "base/error.h"
#include "cli/attempts.h"
#include "cli/console.h"
#include "cli/monitor/commands.h"
#include "cli/monitor/runs.h"
#include "cli/outputs.h"
#include "cli/session.h"
#include "cli/verdicts.h"
#include "models/model_file.h"
#include "models/monitor/monitor_file.h"
#include "report/monitor/findings.h"
#include "report/monitor/page.h"
#include "report/monitor/summaries.h"

namespace telltale {
namespace {

class MonitorScan {
 public:
  MonitorScan(const Arguments& arguments, bool explains)
      : arguments_(arguments), explains_(explains), monitor_(chosen_monitor(arguments)) {}

  void scan(MonitoredRun run) {
    RunPicture picture{run.name};
    const bool draws = !arguments_.report.empty();
    if (draws && run.open)
      run.open = [&, open = run.open] { return drawn_into(open(), picture.spectrogram); };
    std::vector<std::pair<Visit, bool>> frames;
    picture.followed =
        follow(monitor_, run, {[&](const SignalFrame& frame, const StateScores& scores) {
                 if (draws) picture.add_scores(frame, scores);
                 if (arguments_.windows)
                   frames.emplace_back(Visit{0, frame.begin_s, frame.end_s}, scores.is_blind);
               }});
    const Followed& followed = picture.followed;
    tally_.add(followed.verdict);
    for (const auto& [frame, is_blind] : frames)
      print_result(frame_line(monitor_, run.name, followed, frame, is_blind, arguments_.json));
    if (!arguments_.windows) {
      print_result((arguments_.json ? followed_json : followed_text)(monitor_, run.name, followed,
                                                                     explains_));
    } else if (followed.verdict == Verdict::kUnknown) {
      print_warning(run.name + ": " + followed.blindness.reason, followed.blindness.hint);
    }
    if (draws &&
        (!most_suspicious_ || is_more_suspicious(followed.score, most_suspicious_->followed.score)))
      most_suspicious_ = std::move(picture);
  }

  int finish() const {
    if (most_suspicious_) write_file(arguments_.report, monitor_page(*most_suspicious_, &monitor_));
    if (!arguments_.json) tally_.print();
    return explains_ ? kExitFine : tally_.exit_code();
  }

 private:
  const Arguments& arguments_;
  bool explains_;
  Monitor monitor_;
  VerdictTally tally_;
  std::optional<RunPicture> most_suspicious_;
};

/// The page shows the first.
std::vector<CaptureSummary> read_through(const std::vector<MonitoredRun>& runs,
                                         const Arguments& arguments) {
  check_output(arguments.report, arguments);
  std::vector<CaptureSummary> summaries;
  for (const MonitoredRun& run : runs) {
    RunPicture picture{run.name};
    const bool draws = !arguments.report.empty() && summaries.empty();
    summaries.emplace_back(*(draws ? drawn_into(run.open(), picture.spectrogram) : run.open()),
                           run);
    if (draws) write_file(arguments.report, monitor_page(picture, nullptr));
  }
  return summaries;
}

/// No model knows a device before it has learnt it, but the signal can still be shown.
int scan_without_monitor(const Arguments& arguments, bool explains) {
  std::vector<MonitoredRun> runs;
  for (const std::string& path : arguments.files) {
    const std::vector<MonitoredRun> found = captures_at(path, arguments, true);
    if (found.empty())
      throw Error(path + ": not a capture, as the first file is", "scan them apart");
    runs.insert(runs.end(), found.begin(), found.end());
  }
  if (!arguments.model.empty()) load_model(arguments.model);
  for (const CaptureSummary& capture : read_through(runs, arguments)) {
    const Followed followed{
        .blindness = {"the model follows no signal",
                      "learn this device's with: telltale train CAPTURES -o MODEL"},
        .simulated = capture.info.simulated};
    print_result(
        (arguments.json ? followed_json : followed_text)({}, capture.run.name, followed, false));
  }
  return explains ? kExitFine : kExitUnknown;
}

}  // namespace

void require_followed_files(const std::vector<std::string>& files, const Arguments& arguments) {
  if (!files.empty() && !has_target(arguments)) return;
  throw Error("a monitor follows a capture or a recording",
              "name a file, or - for a pipe; record a command first with: telltale record");
}

int scan_monitor_command(const Arguments& arguments, bool explains) {
  require_followed_files(arguments.files, arguments);
  if (!arguments.folded.empty() || !arguments.perfetto.empty() || !arguments.output.empty())
    throw Error("--folded, --perfetto and --record do not apply to monitors",
                "see the states with --report");
  if (!is_monitor_file(arguments.model)) return scan_without_monitor(arguments, explains);
  check_output(arguments.report, arguments);
  MonitorScan scan(arguments, explains);
  Attempts attempt;
  for (const std::string& path : arguments.files) {
    attempt([&] {
      for (const MonitoredRun& run : runs_at(path, arguments)) attempt([&] { scan.scan(run); });
    });
  }
  return attempt.exit_code(scan.finish());
}

bool inspect_signal(const std::string& path, const Arguments& arguments) {
  if (is_monitor_file(path)) {
    check_output(arguments.signal.save_graph, arguments);
    show_monitor(with_edited_graph(load_monitor(path), arguments), arguments);
    return true;
  }
  if (!arguments.signal.graph.empty() || !arguments.signal.save_graph.empty())
    throw Error(path + ": not a monitor, so it has no graph to save or to replace");
  const std::vector<MonitoredRun> runs =
      is_model_file(path) ? std::vector<MonitoredRun>() : captures_at(path, arguments, false);
  if (runs.empty()) {
    if (!arguments.report.empty())
      throw Error(path + ": inspect draws only signal captures",
                  "for a bare signal, give --sample-rate");
    return false;
  }
  print_result((arguments.json ? captures_json : captures_text)(read_through(runs, arguments)));
  return true;
}

}  // namespace telltale
