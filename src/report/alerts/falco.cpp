// Falco's JSON alerts, so that what routes those can route these.

#include <fmt/core.h>

#include "base/text.h"
#include "report/alerts/attack.h"
#include "report/alerts/formats.h"

namespace telltale {
namespace {

/// By `Severity`.
constexpr const char* kFalcoPriorities[] = {"Notice", "Warning", "Critical"};

Json falco_fields(const Notice& notice) {
  const Json& place = notice.place();
  Json fields{{"evt.time", notice.unix_ns()}};
  put(fields, "proc.name", text_at(place, "program"));
  put(fields, "proc.exepath", text_at(place, "executable"));
  if (place.contains("pid")) {
    const std::string container = text_at(place, "container");
    fields["proc.pid"] = place["pid"];
    fields["container.id"] = container.empty() ? "host" : container.substr(0, 12);
  }
  for (const char* key : {"id", "verdict", "score", "model", "recording"}) {
    if (notice.finding.contains(key)) fields[fmt::format("telltale.{}", key)] = notice.finding[key];
  }
  for (const char* key : {"cgroup", "symbol", "file", "line", "loop"}) {
    if (place.contains(key)) fields[fmt::format("telltale.{}", key)] = place[key];
  }
  return fields;
}

}  // namespace

std::string falco_line(const Notice& notice, bool /*is_local*/) {
  const std::string time = timestamp(notice.unix_ns());
  const char* priority = kFalcoPriorities[static_cast<size_t>(notice.severity())];
  Json tags = Json::array({"telltale"});
  if (const Technique* technique = technique_of(notice.label())) {
    tags.push_back(technique->id);
    tags.push_back("mitre_" + lower_case(technique->tactic));
  }
  return json_line(
      {{"hostname", notice["host"]},
       {"output", fmt::format("{}: {} {}", time.substr(11, 15), priority, notice.summary())},
       {"output_fields", falco_fields(notice)},
       {"priority", priority},
       {"rule", notice.title()},
       {"source", "telltale"},
       {"tags", tags},
       {"time", time}});
}

}  // namespace telltale
