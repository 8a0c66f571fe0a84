#include <fmt/core.h>

#include "base/error.h"
#include "cli/batches.h"
#include "cli/console.h"
#include "cli/session.h"
#include "report/json.h"
#include "report/text_table.h"
#include "sensors/doctor.h"

namespace telltale {

int run_record(const Arguments& arguments) {
  // A recording has no second stage to fall back on, so it samples faster than a watcher.
  constexpr double kRecordingHz = 1000;
  SensorOptions options{.sample_hz = arguments.registers ? live::kCloseLookHz : kRecordingHz,
                        .events = arguments.events,
                        .interval_s = arguments.interval_ms / 1e3,
                        .sample_events = arguments.sample_events,
                        .registers = arguments.registers};
  if (arguments.pmu) options.sample_events = cache_miss_events();
  const bool in_batches = arguments.batch_size > 0 && arguments.batch_size < options.events.size();
  if (arguments.registers &&
      (in_batches || arguments.sample_hz.value_or(options.sample_hz) < live::kLeastTraceHz)) {
    throw Error(fmt::format("--registers needs one run with {:g} samples a second or more",
                            live::kLeastTraceHz),
                "leave out -F and --counters");
  }

  size_t samples = 0;
  size_t intervals = 0;
  double duration_s = 0;
  const auto tally = [&](const live::Event& event) {
    samples += std::holds_alternative<live::Tick>(event);
    intervals += std::holds_alternative<live::Counts>(event);
    if (const auto* trouble = std::get_if<live::Trouble>(&event))
      print_warning(trouble->message, trouble->hint);
    if (const auto* end = std::get_if<live::End>(&event)) duration_s = live::seconds(end->time_ns);
  };
  std::optional<int> status;
  if (in_batches) {
    status = record_in_batches(arguments, options, tally);
  } else {
    Session session = open_session(arguments, options);
    session.run_to_end(tally);
    status = session.exit_status();
  }

  Json summary{{"file", arguments.output},
               {"duration_s", duration_s},
               {"samples", samples},
               {"intervals", intervals}};

  if (status) summary["command_status"] = *status;
  print_result(arguments.json
                   ? json_line(summary)
                   : fmt::format("{}: {} timer samples and {} intervals of counts in {:.2f} s\n",
                                 printable(arguments.output), samples, intervals, duration_s));

  return kExitFine;
}

}  // namespace telltale
