#include "base/error.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/session.h"
#include "cli/verdicts.h"
#include "report/finding.h"
#include "watch/watcher.h"

namespace telltale {
namespace {

Finding replay(const Model& model, const Arguments& arguments, WatchOptions options) {
  if (has_target(arguments) || !arguments.output.empty())
    throw Error("--replay takes no target, and records nothing");
  const auto log = read_input(arguments.replay, arguments).runs[0].columns().live_log;
  if (!log) {
    throw Error(arguments.replay + ": not a recording that Telltale made",
                "judge it with: telltale scan");
  }
  options.run = log->run;
  return watch_log(model, *log, std::move(options));
}

}  // namespace

int run_watch(const Arguments& arguments) {
  if (arguments.bpf.empty() && wants_monitor(arguments)) return watch_monitor_command(arguments);
  if (!arguments.files.empty())
    throw Error(arguments.files[0] + ": not a capture",
                "watch a command after --, or a recording with --replay");
  const Model model = chosen_model(arguments);
  WatchOptions options{.reasons = arguments.reasons.value_or(kUsualReasons)};
  options.on_finding = [&](const Finding& finding) {
    print_result(arguments.json ? finding_json(finding) : finding_text(finding, true));
    flush_results();
  };
  const Finding verdict = !arguments.replay.empty() ? replay(model, arguments, options)
                          : arguments.bpf.empty()   ? watch_target(model, arguments, options)
                                                    : watch_in_kernel(model, arguments, options);
  return end_watch(verdict.verdict, verdict.blindness);
}

}  // namespace telltale
