#include "report/monitor/findings.h"

#include <fmt/format.h>

#include "base/first_of.h"
#include "report/finding.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr std::array<std::string_view, 3> kKindNames{"unknown-code", "illegal-transition",
                                                     "cut-short"};
constexpr size_t kAlertsForPeople = 10;

const StateGraph& graph_of(const Monitor& monitor, const Alert& alert) {
  return monitor.programs[alert.program].graph;
}

/// The one state that fits between the two, whose place the unknown code took.
std::optional<size_t> replaced_state(const StateGraph& graph, const Alert& alert) {
  if (alert.kind != Alert::Kind::kUnknownCode || alert.from == alert.to) return std::nullopt;
  const auto may_follow = [&](std::optional<size_t> from, std::optional<size_t> to) {
    return from && to ? graph.states[*from].leads_to(*to)
           : from     ? graph.states[*from].is_end
                      : to && graph.states[*to].is_start;
  };
  if (may_follow(alert.from, alert.to)) return std::nullopt;
  for (size_t state = 0; state < graph.states.size(); ++state) {
    if (may_follow(alert.from, state) && may_follow(state, alert.to)) return state;
  }
  return std::nullopt;
}

Place place_of(const Alert& alert) { return {alert.begin_s, alert.end_s}; }

Json alert_json(const Monitor& monitor, const Alert& alert) {
  const StateGraph& graph = graph_of(monitor, alert);
  Json object = place_json(place_of(alert));
  object["program"] = graph.program;
  object["what"] = kKindNames[static_cast<size_t>(alert.kind)];
  const std::optional<size_t> replaced = replaced_state(graph, alert);
  if (const auto state = replaced ? replaced : alert.from ? alert.from : alert.to)
    object["state"] = graph.states[*state].name;
  if (alert.from) object["from"] = graph.states[*alert.from].name;
  if (alert.to) object["to"] = graph.states[*alert.to].name;
  put(object, "loop_hz", std::round(alert.loop_hz));
  return object;
}

Finding finding_of(const std::string& run, const Followed& followed) {
  Finding finding{.run = run,
                  .verdict = followed.verdict,
                  .score = followed.score,
                  .blindness = followed.blindness};
  if (!followed.alerts.empty()) {
    finding.behaviour = kKindNames[static_cast<size_t>(followed.alerts[0].kind)];
    finding.alarm_s = std::ranges::min(followed.alerts, {}, &Alert::raised_s).raised_s;
  } else if (!followed.bystanders.empty()) {
    finding.activity = "unknown-program";
  }
  return finding;
}

std::string paths_text(const Monitor& monitor, const Followed& followed) {
  TextTable table({"program", "state", ">from", ">to"});
  bool has_rows = false;
  for (size_t i = 0; i < followed.visits.size(); ++i) {
    const StateGraph& graph = monitor.programs[i].graph;
    for (const Visit& visit : followed.visits[i]) {
      has_rows = true;
      table.add({graph.program, graph.states[visit.state].name,
                 fmt::format("{:.3f} s", visit.begin_s), fmt::format("{:.3f} s", visit.end_s)});
    }
  }
  return has_rows ? '\n' + table.str("  ") : "";
}

}  // namespace

std::string alert_text(const Monitor& monitor, const Alert& alert) {
  const StateGraph& graph = graph_of(monitor, alert);
  const auto name = [&](std::optional<size_t> state) {
    return state ? "'" + graph.states[*state].name + "'" : "";
  };
  std::string text = graph.program + ": ";
  if (alert.kind == Alert::Kind::kIllegalTransition)
    return text +
           fmt::format("illegal transition from state {} to {}", name(alert.from), name(alert.to));
  if (alert.kind == Alert::Kind::kCutShort)
    return text + fmt::format("state {} is cut short", name(alert.to));
  text += "unknown code";
  if (const std::optional<size_t> replaced = replaced_state(graph, alert)) {
    text += " in place of state " + name(replaced);
  } else if (alert.from && alert.to) {
    text += alert.from == alert.to
                ? " inside state " + name(alert.from)
                : fmt::format(" between states {} and {}", name(alert.from), name(alert.to));
  } else if (alert.from || alert.to) {
    text += alert.from ? " after state " + name(alert.from) : " before state " + name(alert.to);
  }
  return is_missing(alert.loop_hz)
             ? text
             : text + fmt::format(", a loop at {:.4g} kHz", alert.loop_hz / 1000);
}

std::string followed_json(const Monitor& monitor, const std::string& run, const Followed& followed,
                          bool timeline) {
  Json object = finding_object(finding_of(run, followed));
  if (followed.simulated) object["simulated"] = true;
  for (const Alert& alert : followed.alerts) {
    object["reasons"].push_back({{"feature", alert_text(monitor, alert)},
                                 {"value", alert.end_s - alert.begin_s},
                                 {"typical", 0},
                                 {"contribution", alert.evidence}});
    object["where"].push_back(alert_json(monitor, alert));
  }
  for (const Alert& loop : followed.bystanders) {
    object["unknown_loops"].push_back(place_json(place_of(loop)));
    put(object["unknown_loops"].back(), "loop_hz", std::round(loop.loop_hz));
  }
  for (size_t i = 0; i < followed.visits.size(); ++i) {
    const StateGraph& graph = monitor.programs[i].graph;
    if (!followed.visits[i].empty()) object["programs"].push_back(graph.program);
    for (size_t at = 0; timeline && at < followed.visits[i].size(); ++at) {
      const Visit& visit = followed.visits[i][at];
      Json entry{{"program", graph.program}, {"state", graph.states[visit.state].name}};
      entry.update(place_json({visit.begin_s, visit.end_s}));
      object["states"].push_back(std::move(entry));
    }
  }
  return json_line(object);
}

std::string followed_text(const Monitor& monitor, const std::string& run, const Followed& followed,
                          bool timeline) {
  std::string text =
      finding_text(finding_of(followed.simulated ? run + " (simulated)" : run, followed), false);
  const size_t shown = std::min(followed.alerts.size(), timeline ? kMostAlerts : kAlertsForPeople);
  for (const Alert& alert : std::span(followed.alerts).first(shown))
    text += fmt::format("  {}  {}\n", span_text(place_of(alert)),
                        printable(alert_text(monitor, alert)));
  if (shown < followed.alerts.size())
    text += fmt::format("  and {} more; --json lists all\n", followed.alerts.size() - shown);
  for (const Alert& loop : first_of(followed.bystanders, kAlertsForPeople)) {
    text += fmt::format("  {}  a loop at {:.4g} kHz, apart from the known programs\n",
                        span_text(place_of(loop)), loop.loop_hz / 1000);
  }
  return timeline ? text + paths_text(monitor, followed) : text;
}

std::string frame_line(const Monitor& monitor, const std::string& run, const Followed& followed,
                       const Visit& frame, bool is_blind, bool as_json) {
  const double middle_s = (frame.begin_s + frame.end_s) / 2;
  const auto covers = [&](const auto& span) {
    return span.begin_s <= middle_s && middle_s < span.end_s;
  };
  const auto alert = std::ranges::find_if(followed.alerts, covers);
  const bool alerts = alert != followed.alerts.end();
  const double log_odds = alerts     ? std::log1p(2 * alert->evidence)
                          : is_blind ? kMissing
                                     : -HUGE_VAL;
  const Place place{frame.begin_s, frame.end_s};
  std::string line = (as_json ? window_json : window_text)(run, place, log_odds);

  Json object = as_json ? Json::parse(line) : Json();
  if (as_json && alerts) object["program"] = graph_of(monitor, *alert).program;
  line.pop_back();
  for (size_t i = 0; i < followed.visits.size(); ++i) {
    const StateGraph& graph = monitor.programs[i].graph;
    const std::vector<Visit>& visits = followed.visits[i];
    // No more stays than there are states can be open at once.
    const auto end = std::ranges::upper_bound(visits, middle_s, {}, &Visit::begin_s);
    for (auto visit = end - std::min(end - visits.begin(), 2 * std::ssize(graph.states));
         visit != end; ++visit) {
      if (!covers(*visit)) continue;
      object["states"][graph.program].push_back(graph.states[visit->state].name);
      line += printable(fmt::format("  {}:{}", graph.program, graph.states[visit->state].name));
    }
  }
  return as_json ? json_line(object) : line + '\n';
}

}  // namespace telltale
