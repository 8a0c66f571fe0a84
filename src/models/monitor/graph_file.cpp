#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/checked_json.h"
#include "base/names.h"
#include "models/monitor/monitor_file.h"

namespace telltale {
namespace {

using Json = nlohmann::ordered_json;

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

double rounded(double seconds) { return std::stod(fmt::format("{:.4g}", seconds)); }

Json state_json(const StateGraph& graph, const State& state) {
  Json next = Json::array();
  for (const size_t index : state.next) next.push_back(graph.states[index].name);
  return {{"name", state.name},
          {"start", state.is_start},
          {"end", state.is_end},
          {"next", next},
          {"shortest_s", rounded(state.shortest_s)}};
}

void refuse_other_keys(const Json& object, const std::vector<std::string>& keys) {
  for (const auto& item : object.items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    throw Error(fmt::format("unknown key '{}'", item.key()),
                "the keys are " + some_of(keys, keys.size()));
  }
}

size_t index_of(const std::vector<std::string>& names, const std::string& name, const char* what) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw Error(fmt::format("unknown {} '{}'", what, name), "use one of: " + some_of(names, 32));
}

/// The value of a key, or else `usual`. The library's own message would not name the key.
template <typename T>
T field(const Json& object, const char* key, const T& usual) {
  try {
    return object.value(key, usual);
  } catch (const Json::type_error&) {
    throw Error(fmt::format("'{}' has the wrong type in {:.100}", key, one_line(object)),
                "start from --save-graph FILE");
  }
}

void edit(const Json& entry, StateGraph& graph) {
  refuse_other_keys(entry, {"program", "patience_s", "states"});
  graph.patience_s = field(entry, "patience_s", graph.patience_s);
  if (graph.patience_s <= 0) throw Error(graph.program + ": patience_s must be above zero");
  const Json& states = entry.at("states");
  if (!states.is_array() || states.size() != graph.states.size()) {
    throw Error(
        fmt::format("{}: the model has {} states", graph.program, graph.states.size()),
        "list them all, in their order; to add or drop one, annotate captures and train again");
  }
  std::vector<std::string> names;
  for (const Json& state : states) {
    names.push_back(state.at("name"));
    if (std::ranges::count(names, names.back()) > 1)
      throw Error(fmt::format("{}: two states are called '{}'", graph.program, names.back()));
  }
  for (size_t i = 0; i < names.size(); ++i) {
    refuse_other_keys(states[i], {"name", "start", "end", "next", "shortest_s"});
    State& state = graph.states[i];
    state.name = names[i];
    state.is_start = field(states[i], "start", false);
    state.is_end = field(states[i], "end", false);
    state.shortest_s = std::max(0.0, field(states[i], "shortest_s", state.shortest_s));
    state.next.clear();
    for (const std::string& next : field(states[i], "next", std::vector<std::string>())) {
      if (const size_t index = index_of(names, next, "state"); index != i)
        state.next.push_back(index);
    }
  }
}

}  // namespace

std::string graphs_to_text(const Monitor& monitor) {
  std::vector<std::string> programs;
  for (const MonitoredProgram& program : monitor.programs) {
    const StateGraph& graph = program.graph;
    std::vector<std::string> states;
    states.reserve(graph.states.size());
    for (const State& state : graph.states) states.push_back(one_line(state_json(graph, state)));
    programs.push_back(fmt::format(
        "  {{\"program\":{},\"patience_s\":{},\"states\":[\n    {}\n  ]}}", one_line(graph.program),
        rounded(graph.patience_s), fmt::join(states, ",\n    ")));
  }
  return fmt::format("[\n{}\n]\n", fmt::join(programs, ",\n"));
}

void load_graphs(const std::string& path, Monitor& monitor) {
  std::ifstream file(path);
  if (!file) throw system_failure(path, "cannot read the graph");
  std::vector<std::string> names;
  names.reserve(monitor.programs.size());
  for (const MonitoredProgram& program : monitor.programs) names.push_back(program.graph.program);
  try {
    const Json programs =
        parse_bounded<Json>(file, Json::input_format_t::json, /*ignore_comments=*/true);
    if (!programs.is_array()) throw Error("not a list of programs", "start from --save-graph FILE");
    for (const Json& entry : programs)
      edit(entry, monitor.programs[index_of(names, entry.at("program"), "program")].graph);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()), error.hint());
  } catch (const std::exception& failure) {
    const std::string_view cause = failure.what();
    throw Error(fmt::format("{}:{}", path, cause.substr(cause.find(']') + 1, 160)),
                "start from --save-graph FILE");
  }
}

}  // namespace telltale
