#include "report/finding.h"

#include <fmt/format.h>

#include "base/statistics.h"
#include "report/alerts/attack.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kPlacesForPeople = 5;

/// In the order of `Confirmation`: for programs, and for people.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kConfirmations{{
    {"", ""},
    {"confirmed", "The first stage raised an alarm, and the trace confirms it."},
    {"denied", "The first stage raised an alarm, and the trace denies it."},
    {"no-trace", "The first stage's alarm stands, with no trace that could confirm or deny it."},
}};

double to_nanoseconds(double seconds) { return std::round(seconds * 1e9) / 1e9; }

std::string severity_of(const Finding& finding) {
  if (finding.verdict == Verdict::kMalicious) return "high";
  if (finding.verdict == Verdict::kUnknown) return "medium";
  return finding.activity.empty() ? "" : "low";
}

std::string loop_text(const Site& site) {
  return fmt::format("{}+{:#x}", site.module, site.loop_start);
}

void put_span(Json& object, const Place& place) {
  put(object, "start_s", to_nanoseconds(place.start_s));
  put(object, "end_s", to_nanoseconds(place.end_s));
  if (place.cycles)
    object.update({{"first_cycle", place.cycles->begin}, {"last_cycle", place.cycles->end - 1}});
  if (!place.rows) return;
  object["first_sample"] = place.rows->begin + 1;
  object["last_sample"] = place.rows->end;
}

void put_why(Json& object, const Why& why) {
  object["reasons"] = Json::array();
  for (const Reason& reason : why.reasons) {
    Json entry{{"feature", reason.feature}};
    put(entry, "aspect", reason.aspect);
    put(entry, "value", reason.value);
    put(entry, "typical", reason.typical);
    entry["contribution"] = reason.contribution;
    object["reasons"].push_back(std::move(entry));
  }
  object["baseline"] = why.baseline;
  object["other_contributions"] = why.rest;
  if (!why.path.empty()) object["path"] = why.path;
}

std::string place_text(const Place& place) {
  std::string text = span_text(place);
  if (const auto& thread = place.thread) {
    text += "  " + thread->program;
    if (const int id = thread->pid >= 0 ? thread->pid : thread->tid; id >= 0) {
      text += fmt::format(" ({})", id);
    }
    if (!thread->container.empty()) text += " in container " + thread->container.substr(0, 12);
  }
  if (const auto& site = place.site) {
    if (!site->symbol.empty()) text += "  " + site->symbol;
    if (!site->file.empty()) text += fmt::format(" at {}:{}", site->file, site->line);
    text += site->loop_end > site->loop_start
                ? ", loop " + loop_text(*site)
                : fmt::format(", {:#x}{}{}", site->address, site->module.empty() ? "" : " in ",
                              site->module);
  }
  return printable(text);
}

std::string heading(Verdict verdict, double score, const std::string& run) {
  const std::string number = is_missing(score) ? "-" : fmt::format("{:.2f}", score);
  return fmt::format("{:<9}  {:>4}  {}", verdict_name(verdict), number, printable(run));
}

std::string why_text(const Why& why) {
  std::string text;
  for (size_t i = 0; i < why.path.size(); ++i) {
    text += fmt::format("  {} {}\n", i == 0 ? "if " : "and", printable(why.path[i]));
  }
  if (why.reasons.empty()) return text;
  TextTable table({"why", ">value", ">typical", ">log-odds"});
  for (const Reason& reason : why.reasons) {
    const auto [name, value, typical] = reason_cells(reason);
    table.add({name, value, typical, fmt::format("{:+.2f}", reason.contribution)});
  }
  return text + table.str("  ");
}

}  // namespace

std::array<std::string, 3> reason_cells(const Reason& reason) {
  const auto text = [](double value, std::string_view word) {
    return word.empty() ? short_number(value) : std::string(word);
  };
  return {reason.aspect.empty() ? reason.feature : reason.aspect,
          text(reason.value, reason.value_word), text(reason.typical, reason.typical_word)};
}

Json place_json(const Place& place) {
  Json object = Json::object();
  put_span(object, place);
  put(object, "weight", place.weight);
  if (const auto& thread = place.thread) {
    put(object, "program", thread->program);
    if (thread->pid >= 0) object["pid"] = thread->pid;
    if (thread->tid >= 0) object["tid"] = thread->tid;
    put(object, "executable", thread->executable);
    put(object, "container", thread->container);
    put(object, "cgroup", thread->cgroup);
  }
  if (const auto& site = place.site) {
    put(object, "module", site->module);
    object["address"] = fmt::format("{:#x}", site->address);
    if (site->loop_end > site->loop_start) {
      object["loop"] = loop_text(*site);
      object["loop_bytes"] = site->loop_end - site->loop_start;
    }
    put(object, "symbol", site->symbol);
    put(object, "file", site->file);
    if (site->line > 0) object["line"] = site->line;
  }
  return object;
}

std::string span_text(const Place& place) {
  if (place.cycles)
    return fmt::format("cycles {} to {}", place.cycles->begin, place.cycles->end - 1);
  if (place.rows) return fmt::format("samples {} to {}", place.rows->begin + 1, place.rows->end);
  if (is_missing(place.start_s)) return "the whole run";
  return fmt::format("{:.3f} to {:.3f} s", place.start_s, place.end_s);
}

std::string source_text(const Site& site) {
  return site.file.empty() ? site.module : fmt::format("{}:{}", site.file, site.line);
}

std::string confirmation_text(const Finding& finding) {
  return std::string(kConfirmations[static_cast<size_t>(finding.confirmation)].second);
}

std::string finding_json(const Finding& finding) { return json_line(finding_object(finding)); }

Json finding_object(const Finding& finding) {
  Json object{{"run", finding.run}, {"verdict", verdict_name(finding.verdict)}};
  put(object, "score", finding.score);
  put(object, "behaviour", finding.behaviour);
  put(object, "activity", finding.activity);
  put(object, "severity", severity_of(finding));
  if (const auto* technique =
          technique_of(finding.behaviour.empty() ? finding.activity : finding.behaviour))
    object["attack"].push_back(technique->id);
  put(object, "second_stage",
      std::string(kConfirmations[static_cast<size_t>(finding.confirmation)].first));
  put(object, "trouble", finding.trouble);
  put(object, "alarm_s", to_nanoseconds(finding.alarm_s));
  put(object, "reason", finding.blindness.reason);
  put(object, "hint", finding.blindness.hint);
  if (finding.why) put_why(object, *finding.why);
  for (const Place& place : finding.where) object["where"].push_back(place_json(place));
  return object;
}

std::string finding_text(const Finding& finding, bool detailed) {
  std::string text = heading(finding.verdict, finding.score, finding.run);
  if (!finding.behaviour.empty()) text += fmt::format("  ({})", printable(finding.behaviour));
  if (!finding.activity.empty())
    text += fmt::format("  (activity: {})", printable(finding.activity));
  text += '\n';
  if (!finding.blindness.reason.empty()) text += "  " + printable(finding.blindness.reason) + '\n';
  if (!finding.blindness.hint.empty())
    text += "  hint: " + printable(finding.blindness.hint) + '\n';
  if (!detailed) return text;

  if (finding.confirmation != Confirmation::kNotAsked)
    text += "  " + confirmation_text(finding) + '\n';

  if (finding.why) text += why_text(*finding.why);
  const size_t shown = std::min(kPlacesForPeople, finding.where.size());
  for (size_t i = 0; i < shown; ++i) {
    text += fmt::format("  {:<5}  {}\n", i == 0 ? "where" : "", place_text(finding.where[i]));
  }
  if (shown < finding.where.size()) {
    text += fmt::format("         and {} more; --json lists all\n", finding.where.size() - shown);
  }
  return text;
}

std::string window_json(const std::string& run, const Place& window, double log_odds) {
  Json object{{"run", run}};
  object.update(place_json(window));
  put(object, "score", sigmoid(log_odds));
  object["verdict"] = verdict_name(verdict_of(log_odds));
  return json_line(object);
}

std::string window_text(const std::string& run, const Place& window, double log_odds) {
  return fmt::format("{}  {}\n", heading(verdict_of(log_odds), sigmoid(log_odds), run),
                     place_text(window));
}

}  // namespace telltale
