#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "models/monitor/follower.h"

namespace telltale {
namespace {

Blindness unfit(const Monitor& monitor, const CaptureInfo& info) {
  const FramePlan& plan = monitor.plan;
  if (plan.kind == FramePlan::Kind::kRows)
    return {"the model follows counts, and this is a signal", "train one on captures"};
  if (info.is_complex != plan.is_complex) {
    return {fmt::format("the model follows {} signals, and this one is not",
                        plan.is_complex ? "complex (IQ)" : "real"),
            "capture it as in training"};
  }
  double needed_hz = monitor.reads_spectra() ? 0 : plan.sample_rate_hz / 2;
  for (const MonitoredProgram& program : monitor.programs) {
    for (const double loop_hz : program.loop_hz) needed_hz = std::max(needed_hz, 2.1 * loop_hz);
  }
  if (info.sample_rate_hz >= std::min(needed_hz, plan.sample_rate_hz)) return {};
  return {fmt::format("{:g} samples a second are too few to show the model's states",
                      info.sample_rate_hz),
          fmt::format("capture at {:g}, as in training", plan.sample_rate_hz)};
}

Blindness unfit(const Monitor& monitor, const Recording& rows) {
  if (monitor.plan.kind != FramePlan::Kind::kRows) {
    return {"the model follows a signal, and this is not a capture",
            "for a bare signal, give --format and --sample-rate"};
  }
  if (rows.end_s().empty()) return {"the recording has no times", "record with an interval"};
  std::vector<std::string> absent = monitor.plan.channels;
  std::erase_if(absent, [&](const std::string& name) { return rows.find_channel(name); });
  if (absent.empty()) return {};
  return {"the recording lacks " + some_of(absent, 4), "record the same events as in training"};
}

Followed follow_frames(const Monitor& monitor, StateScorer& scorer, FrameSource& frames,
                       const std::string& cut_short, const FollowHooks& hooks) {
  Follower follower(monitor, hooks);
  SignalFrame frame;
  StateScores scores;
  while (frames.next(frame)) {
    scorer.score(frame, scores);
    if (hooks.on_frame) hooks.on_frame(frame, scores);
    follower.add(frame.begin_s, frame.end_s, scores);
  }
  Followed followed = follower.finish();
  if (followed.verdict != Verdict::kMalicious && !cut_short.empty()) {
    followed.verdict = Verdict::kUnknown;
    followed.score = kMissing;
    followed.blindness = Blindness::of_cut(cut_short);
  }
  return followed;
}

}  // namespace

Followed follow(const Monitor& monitor, const MonitoredRun& run, const FollowHooks& hooks) {
  const std::unique_ptr<StateScorer> scorer = scorer_for(monitor);
  Followed followed;
  if (run.rows) {
    followed.blindness = unfit(monitor, *run.rows);
    if (!followed.blindness.reason.empty()) return followed;
    return follow_frames(monitor, *scorer, *rates_of(*run.rows, monitor.plan),
                         run.rows->columns().cut_short, hooks);
  }
  const std::unique_ptr<Capture> capture = run.open();
  followed.blindness = unfit(monitor, capture->info());
  if (followed.blindness.reason.empty()) {
    followed = follow_frames(monitor, *scorer, *frames_of(*capture, monitor.plan),
                             capture->info().cut_short, hooks);
  }
  followed.simulated = capture->info().simulated;
  return followed;
}

}  // namespace telltale
