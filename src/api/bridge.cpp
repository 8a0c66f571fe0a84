#include "api/bridge.h"

namespace telltale {

static_assert(int(api::Verdict::kBenign) == int(Verdict::kBenign) &&
              int(api::Verdict::kMalicious) == int(Verdict::kMalicious) &&
              int(api::Verdict::kUnknown) == int(Verdict::kUnknown));

api::Verdict to_public(Verdict verdict) { return static_cast<api::Verdict>(verdict); }

std::string_view api::to_string(Verdict verdict) {
  return verdict_name(static_cast<telltale::Verdict>(verdict));
}

api::Place to_public(const Place& place, double origin_s) {
  const Window rows = place.rows.value_or(place.cycles.value_or(Window()));
  api::Place out{origin_s + place.start_s, origin_s + place.end_s, rows.begin, rows.end};
  if (place.thread) {
    out.program = place.thread->program;
    out.pid = place.thread->pid;
  }
  if (place.site) {
    out.symbol = place.site->symbol;
    out.file = place.site->file;
    out.line = static_cast<int>(place.site->line);
  }
  return out;
}

api::Finding to_public(const Finding& finding, double origin_s) {
  api::Finding out{finding.run,           to_public(finding.verdict), finding.score,
                   finding.behaviour,     finding.activity,           finding.blindness.reason,
                   finding.blindness.hint};
  if (finding.why) {
    for (const Reason& reason : finding.why->reasons)
      out.reasons.push_back({reason.feature, reason.value, reason.typical, reason.contribution});
  }
  for (const Place& place : finding.where) out.where.push_back(to_public(place, origin_s));
  return out;
}

}  // namespace telltale
