#include <fmt/core.h>

#include "base/clock.h"
#include "cli/monitor/commands.h"
#include "cli/monitor/runs.h"
#include "cli/service/serving.h"
#include "cli/session.h"
#include "fleet/names.h"
#include "models/model_file.h"
#include "report/monitor/findings.h"
#include "watch/stopper.h"

namespace telltale {
namespace {

int follow_in(Service& service, const Monitor& monitor, MonitoredRun run) {
  const std::string& path = service.settings().model;
  const std::string checksum = is_monitor_file(path) ? stated_checksum(model_bytes(path)) : "";
  bool simulated = false;
  if (run.open) {
    run.open = [&, open = run.open] {
      std::unique_ptr<Capture> capture = open();
      simulated = capture->info().simulated;
      return capture;
    };
  }
  const auto tell = [&](const Alert& alert) {
    const Followed news{.verdict = Verdict::kMalicious,
                        .score = alert.score(),
                        .alerts = {alert},
                        .simulated = simulated};
    Notice notice{Json::parse(followed_json(monitor, run.name, news, false)),
                  followed_text(monitor, run.name, news, false)};
    // A signal has no calendar of its own.
    const int64_t unix_ns = unix_now_ns();
    const std::string host = host_name(service.settings());
    notice.stamp({fleet::id_of(fmt::format("{} {} {}", host, unix_ns, notice.text)), unix_ns, host,
                  checksum});
    service.teller().tell(notice);
  };
  const auto tell_blind = [&](double since_s) {
    service.teller().complain(
        "blind",
        Error(fmt::format("from {:.3f} s the signal is missing, or far weaker than in training",
                          since_s)));
  };
  service.ready("following " + run.name);
  const auto tend = [&](const SignalFrame&, const StateScores&) {
    service.teller().tend();
    if (stop_requested()) throw Error("no output has a reader left");
  };
  const Followed followed =
      follow(monitor, run, {.on_frame = tend, .on_alert = tell, .on_blind = tell_blind});
  return end_watch(service, followed.verdict, followed.blindness);
}

}  // namespace

int watch_monitor_command(const Arguments& arguments) {
  const std::vector<std::string> files =
      arguments.replay.empty() ? arguments.files : std::vector{arguments.replay};
  require_followed_files(files, arguments);
  if (!arguments.output.empty() || !arguments.service.keep.empty())
    throw Error("--record and --keep do not apply to monitors", "keep the samples with tee");
  const Monitor monitor = chosen_monitor(arguments);
  const std::vector<MonitoredRun> runs = runs_at(files[0], arguments);
  if (runs.size() != 1 || files.size() != 1)
    throw Error("watch follows one run", "judge several with: telltale scan");
  return serve(
      arguments, {.is_live = files[0] == "-", .reloads = false},
      [&] { return settings_of(arguments, "text"); },
      [&](Service& service) { return follow_in(service, monitor, runs[0]); });
}

}  // namespace telltale
