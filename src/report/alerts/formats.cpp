#include "report/alerts/formats.h"

#include <fmt/core.h>

#include "report/text_table.h"

namespace telltale {
namespace {

std::string finding_line(const Notice& notice, bool /*is_local*/) {
  return json_line(notice.finding);
}

std::string summary_line(const Notice& notice, bool /*is_local*/) {
  return fmt::format("{}Z  {}  {}\n", timestamp(notice.unix_ns()).substr(0, 19),
                     printable(notice["host"]), notice.summary());
}

std::string whole_text(const Notice& notice, bool is_local) {
  if (notice.text.empty()) return summary_line(notice, is_local);
  const std::string kept = notice["recording"];
  return kept.empty() ? notice.text : fmt::format("{}  kept   {}\n", notice.text, printable(kept));
}

constexpr AlertFormat kAlertFormats[] = {
    {"text", "with reasons and places, for people", whole_text, "-", true},
    {"line", "a sentence with the time and host, for a log", summary_line, "-", true},
    {"jsonl", "Telltale's own JSON Lines", finding_line},
    {"ocsf", "OCSF Detection Findings", ocsf_line},
    {"falco", "JSON with the keys of Falco's alerts", falco_line},
    {"syslog", "Telltale's JSON behind a syslog header", syslog_line, "unix:/dev/log"},
};

}  // namespace

std::span<const AlertFormat> alert_formats() { return kAlertFormats; }

}  // namespace telltale
