#include "watch/sensing.h"

#include <set>

#include "recording/live_rows.h"

namespace telltale {

std::string event_of(const Input& input) {
  return input.view == View::kUserCount ? input.channel + ":u" : input.channel;
}

SensorOptions sensor_options_for(const Model& model) {
  std::set<std::string> events;
  std::set<std::string> sample_events;
  for (const Input& input : model.plan.graph.inputs()) {
    const std::string& name = input.channel;
    if (name.starts_with("code.") || is_signal_view(input.view)) continue;
    if (name.ends_with(live::kPerCpuSecond)) {
      sample_events.insert(name.substr(0, name.size() - live::kPerCpuSecond.size()));
    } else {
      events.insert(event_of(input));
    }
  }
  SensorOptions options{.sample_hz = live::kUsualSampleHz,
                        .events = {events.begin(), events.end()},
                        .sample_events = {sample_events.begin(), sample_events.end()}};
  if (model.plan.grid.step_s > 0) options.interval_s = model.plan.grid.step_s;
  options.registers = model.second_stage || model.reads_signals();
  // No window would say when to look closely.
  if (model.reads_signals() || (model.second_stage && model.plan.windowing.whole_run()))
    options.sample_hz = live::kCloseLookHz;
  return options;
}

}  // namespace telltale
