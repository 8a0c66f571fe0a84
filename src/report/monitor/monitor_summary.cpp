#include <fmt/format.h>

#include "models/model_file.h"
#include "report/evaluation.h"
#include "report/monitor/summaries.h"
#include "report/text_table.h"

namespace telltale {
namespace {

std::string network_name(const Monitor& monitor) {
  if (!monitor.reads_spectra()) return "levels";
  return monitor.programs[0].network.design == cnn::Design::kPaper ? "paper" : "compact";
}

std::vector<std::string> next_names(const StateGraph& graph, const State& state) {
  std::vector<std::string> names;
  names.reserve(state.next.size());
  for (const size_t next : state.next) names.push_back(graph.states[next].name);
  return names;
}

std::string frames_text(const Monitor& monitor) {
  const FramePlan& plan = monitor.plan;
  if (plan.kind == FramePlan::Kind::kRows)
    return fmt::format("the rates of {} channels", plan.channels.size());
  if (plan.kind == FramePlan::Kind::kLevels)
    return fmt::format("the level and roughness of {} samples at {:.10g} a second",
                       plan.stft.window, plan.sample_rate_hz);
  return fmt::format("{} × {} samples at {:.10g} a second, {}; the {} network", plan.stft.averages,
                     plan.stft.window, plan.sample_rate_hz,
                     is_missing(plan.carrier_hz) ? "without a carrier" : "round the carrier",
                     network_name(monitor));
}

std::string program_text(const MonitoredProgram& program) {
  const StateGraph& graph = program.graph;
  TextTable table({"state", program.loop_hz.empty() ? "" : ">loop (kHz)", ">typical (s)",
                   ">at least (s)", "", "then"});
  for (size_t i = 0; i < graph.states.size(); ++i) {
    const State& state = graph.states[i];
    std::vector<std::string> next = next_names(graph, state);
    if (state.is_end) next.emplace_back("(end)");
    table.add({state.name, program.loop_hz.empty() ? "" : short_number(program.loop_hz[i] / 1000),
               short_number(state.typical_s), short_number(state.shortest_s),
               state.is_start ? "start" : "", fmt::format("{}", fmt::join(next, ", "))});
  }
  return fmt::format("\n{}: may go unseen for {:.3g} s\n{}", printable(graph.program),
                     graph.patience_s, table.str("  "));
}

}  // namespace

std::string monitor_json(const Monitor& monitor) {
  const FramePlan& plan = monitor.plan;
  Json object{{"format", "telltale-model"}, {"version", kMonitorFormatVersion},
              {"kind", kMonitorKind},       {"network", network_name(monitor)},
              {"frame_s", monitor.frame_s}, {"foreign_patience_s", monitor.foreign_patience_s}};
  put(object, "sample_rate_hz", plan.sample_rate_hz);
  put(object, "carrier_hz", plan.carrier_hz);
  if (monitor.reads_spectra())
    object.update({{"fft", plan.stft.window},
                   {"fft_step", plan.stft.step},
                   {"averages", plan.stft.averages},
                   {"hop", plan.hop}});
  if (!plan.channels.empty()) object["events"] = plan.channels;
  object.update({{"benign_runs", monitor.runs},
                 {"seed", monitor.seed},
                 {"discovered", monitor.states_were_discovered},
                 {"simulated", monitor.from_simulation}});
  for (const MonitoredProgram& program : monitor.programs) {
    Json entry{{"program", program.graph.program}, {"patience_s", program.graph.patience_s}};
    if (monitor.reads_spectra()) entry["weights"] = program.network.weight_count();
    for (size_t i = 0; i < program.graph.states.size(); ++i) {
      const State& state = program.graph.states[i];
      entry["states"].push_back({{"name", state.name},
                                 {"start", state.is_start},
                                 {"end", state.is_end},
                                 {"next", next_names(program.graph, state)},
                                 {"shortest_s", state.shortest_s},
                                 {"typical_s", state.typical_s}});
      if (monitor.reads_spectra())
        entry["states"].back()["loop_hz"] = std::round(program.loop_hz[i]);
      if (plan.kind == FramePlan::Kind::kLevels)
        entry["states"].back()["level"] = program.profiles[i].centre[0];
    }
    object["programs"].push_back(std::move(entry));
  }
  return json_line(object);
}

std::string monitor_text(const Monitor& monitor) {
  std::string text = fmt::format(
      "A monitor ({}) learnt from {} benign{} run{}, with states that were {}.\nA frame every "
      "{:.3g} s: {}.\n",
      kMonitorKind, monitor.runs, monitor.from_simulation ? ", simulated" : "",
      monitor.runs == 1 ? "" : "s", monitor.states_were_discovered ? "discovered" : "annotated",
      monitor.frame_s, frames_text(monitor));
  text += fmt::format("What no state explains may last {:.3g} s.\n", monitor.foreign_patience_s);
  for (const MonitoredProgram& program : monitor.programs) text += program_text(program);
  return text;
}

std::string monitor_evaluation_json(const MonitorEvaluation& evaluation) {
  Json object = evaluation_object(evaluation.runs);
  put(object, "frame_false_positive_rate", evaluation.frames_in_alerts);
  put(object, "frame_lapse_rate", evaluation.frames_lapsed);
  put(object, "program_accuracy", evaluation.right_program);
  object["simulated"] = evaluation.simulated;
  return json_line(object);
}

Evaluation with_notes(const MonitorEvaluation& evaluation) {
  Evaluation runs = evaluation.runs;
  if (!is_missing(evaluation.frames_in_alerts)) {
    runs.notes.push_back(
        fmt::format("Of benign frames, {:.3f}% are in an alert, and in {:.3f}% a running program "
                    "shows no state.",
                    100 * evaluation.frames_in_alerts, 100 * evaluation.frames_lapsed));
  }
  if (!is_missing(evaluation.right_program))
    runs.notes.push_back(fmt::format("{:.1f}% of the catches name the right program.",
                                     100 * evaluation.right_program));
  return runs;
}

}  // namespace telltale
