#include "models/monitor/monitor_file.h"

#include <fmt/core.h>

#include "models/document.h"
#include "models/model_file.h"

namespace telltale {

// The members' names are the keys of the format: renaming one needs a new format version.
TELLTALE_STORED_MEMBERS(StftShape, window, step, averages, tapered)
TELLTALE_STORED_MEMBERS(FramePlan, kind, sample_rate_hz, is_complex, stft, hop, pools_bins,
                        carrier_hz, channels, small_rates)
TELLTALE_STORED_MEMBERS(State, name, is_start, is_end, next, shortest_s, typical_s, possible_above,
                        sure_above)
TELLTALE_STORED_MEMBERS(StateGraph, program, states, patience_s)
TELLTALE_STORED_MEMBERS(Profile, centre, spread, until_s)
TELLTALE_STORED_MEMBERS(MonitoredProgram, graph, lines, loop_hz, profiles)
TELLTALE_STORED_MEMBERS(Monitor, plan, programs, frame_s, foreign_patience_s, ceiling,
                        has_both_sidebands, usual_carrier, clear_carrier, least_carrier, reach,
                        from_simulation, states_were_discovered, runs, seed)

namespace {

using document::Value;

void require(bool holds, const char* what) {
  if (!holds) throw Error(fmt::format("{} does not fit the rest", what));
}

void check_plan(const FramePlan& plan) {
  require(plan.kind <= FramePlan::Kind::kRows, "the kind of frame");
  if (plan.kind == FramePlan::Kind::kRows)
    return require(plan.channels.size() == plan.small_rates.size(), "the list of channels");
  const StftShape& stft = plan.stft;
  require(std::max({stft.window, stft.step, stft.averages, plan.hop}) <= kMostFrameSamples &&
              stft.window >= kLeastWindow && stft.averages > 0 && plan.hop > 0 &&
              stft.span() <= kMostFrameSamples && plan.sample_rate_hz > 0 &&
              !(std::abs(plan.carrier_hz) > plan.sample_rate_hz),
          "the shape of a frame");
}

void check_program(const Monitor& monitor, const MonitoredProgram& program) {
  const size_t states = program.graph.states.size();
  const size_t values = monitor.plan.value_count();
  require(states > 0 && program.graph.patience_s > 0, "a graph");
  for (const State& state : program.graph.states) {
    for (const size_t next : state.next) require(next < states, "a transition");
  }
  if (!monitor.reads_spectra()) {
    require(program.profiles.size() == states && program.loop_hz.empty(), "the list of profiles");
    for (const Profile& profile : program.profiles)
      require(profile.centre.size() == values && profile.spread.size() == values, "a profile");
    return;
  }
  require(monitor.ceiling.size() == values / 2 && program.lines.size() == states &&
              program.loop_hz.size() == states,
          "the list of lines");
  for (const auto& lines : program.lines) require(lines.size() == values / 2, "a spectrum");
}

cnn::Network to_network(const Value& value, size_t values, size_t states) {
  const auto design = value.at("design").get<cnn::Design>();
  const std::vector<float> weights = document::unpack<float>(value.at("weights"));
  // Either design has more weights than this, so a small file cannot claim a vast network.
  require(design <= cnn::Design::kOneSided && weights.size() > values, "a network");
  cnn::Network network(design, values, states);
  require(weights.size() == network.weight_count(), "a network");
  std::ranges::copy(weights, network.weights.begin());
  return network;
}

Monitor to_monitor(const Value& root) {
  auto monitor = root.get<Monitor>();
  check_plan(monitor.plan);
  require(!monitor.programs.empty() && monitor.frame_s > 0, "the list of programs");
  for (size_t i = 0; i < monitor.programs.size(); ++i) {
    MonitoredProgram& program = monitor.programs[i];
    check_program(monitor, program);
    if (!monitor.reads_spectra()) continue;
    program.network =
        to_network(root.at("networks").at(i), monitor.plan.value_count(), program.lines.size());
  }
  return monitor;
}

}  // namespace

std::string encode_monitor(const Monitor& monitor) {
  Value root = monitor;
  for (const MonitoredProgram& program : monitor.programs) {
    if (!monitor.reads_spectra()) break;
    const cnn::Network& network = program.network;
    const std::vector<float> weights(network.weights.data(),
                                     &network.weights[network.weight_count()]);
    root["networks"].push_back({{"design", network.design}, {"weights", document::pack(weights)}});
  }
  std::string body;
  Value::to_cbor(root, body);
  return seal({kMonitorFormatVersion, body});
}

Monitor decode_monitor(std::string_view bytes, std::string_view name) {
  const auto [version, body] = unseal(bytes, name);
  if (version != kMonitorFormatVersion) {
    throw Error(fmt::format("{}: the model follows no states", name),
                "train one that does with --kind marcnnet");
  }
  try {
    return to_monitor(document::parse(body));
  } catch (const std::exception& failure) {
    throw Error(fmt::format("{}: the model is malformed: {}", name, failure.what()));
  }
}

Monitor load_monitor(const std::string& path) {
  return decode_monitor(read_model_bytes(path), path);
}

}  // namespace telltale
