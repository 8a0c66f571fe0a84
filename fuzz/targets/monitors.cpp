#include <cmath>

#include "harness.h"
#include "models/model_file.h"
#include "models/monitor/follower.h"
#include "models/monitor/monitor_file.h"
#include "report/monitor/findings.h"
#include "report/monitor/summaries.h"

namespace telltale::fuzz {
namespace {

/// A carrier whose modulation changes, for a few of the monitor's frames.
class Tones : public Capture {
 public:
  explicit Tones(const FramePlan& plan)
      : info_{.sample_rate_hz = plan.sample_rate_hz, .is_complex = plan.is_complex},
        left_(std::min<size_t>(plan.stft.span() + 6 * plan.hop, 1 << 15)) {}

  size_t read(std::span<Iq> samples) override {
    samples = samples.first(std::min(samples.size(), left_));
    for (Iq& sample : samples) sample = --left_ % (8 + left_ / 4096) < 4 ? 1 : 0.8F;
    return samples.size();
  }
  const CaptureInfo& info() const override { return info_; }

 private:
  CaptureInfo info_;
  size_t left_;
};

Monitor monitor_from(std::string_view bytes) {
  if (!bytes.starts_with('[')) {
    // Sealed afresh, so that a change reaches the loader and is not stopped by the checksum.
    return decode_monitor(seal({kMonitorFormatVersion, bytes.substr(bytes.find('\n') + 1)}),
                          "input");
  }
  static const Monitor stored = load_monitor(test_data("format-3-monitor.model"));
  Monitor monitor = stored;
  load_graphs(scratch_file("graph", bytes), monitor);
  return monitor;
}

}  // namespace

void try_input(std::string_view bytes) {
  const Monitor monitor = monitor_from(bytes);
  monitor_text(monitor);
  monitor_json(monitor);
  graphs_to_text(monitor);
  MonitoredRun run{.open = [&] { return std::make_unique<Tones>(monitor.plan); }};
  if (monitor.plan.kind == FramePlan::Kind::kRows) run.rows = rows_of(monitor.plan.channels);
  followed_text(monitor, "input", follow(monitor, run), true);
}

}  // namespace telltale::fuzz
