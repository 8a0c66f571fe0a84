#include "watch/health.h"

#include <fmt/core.h>

namespace telltale {
namespace {

constexpr int64_t kReportEveryNs = 10'000'000'000;
/// Fewer samples than this could not have raised an alarm.
constexpr double kFewestThatMatter = 64;
/// Decoding is judged over stretches, or a long good past would hide a blind present.
constexpr double kDecodingStretch = 512;

}  // namespace

std::optional<Finding> Health::report(const live::Trouble& trouble) {
  const bool recurs = trouble.kind == "lost" || trouble.kind == "throttled";
  if (reported_ns_.size() > 1000) reported_ns_.clear();
  const auto [last, is_first] =
      reported_ns_.try_emplace(recurs ? trouble.kind : trouble.message, trouble.time_ns);
  if (!is_first && trouble.time_ns - last->second < kReportEveryNs) return std::nullopt;
  last->second = trouble.time_ns;
  const double time_s = live::seconds(trouble.time_ns);
  return Finding{.blindness = {trouble.message, trouble.hint},
                 .where = {{time_s, time_s}},
                 .trouble = trouble.kind};
}

std::optional<Finding> Health::note(const live::Trouble& trouble) {
  if (trouble.kind == "blind" && !blind_) blind_ = {trouble.message, trouble.hint};
  if (trouble.kind == "lost") {
    delivery_.failed += trouble.count;
    delivery_.all += trouble.count;
    loss_ = {fmt::format("{:.0f} records were lost", delivery_.failed), trouble.hint};
  }
  return report(trouble);
}

std::optional<Finding> Health::note(const live::Tick& tick) {
  ++delivery_.all;
  if (recent_decoding_.all >= kDecodingStretch) recent_decoding_ = {};
  ++recent_decoding_.all;
  recent_decoding_.failed += !tick.code->decoded;
  if (!recent_decoding_.is_grave(2 * kFewestThatMatter)) return std::nullopt;
  recent_decoding_ = {};
  return note(live::Trouble{tick.time_ns, "blind", 0,
                            "the code behind many samples could not be read",
                            "watch as the process's own user, or with CAP_SYS_PTRACE"});
}

std::optional<Finding> Health::note_window(bool seen, int64_t time_ns) {
  ++windows_.all;
  windows_.failed += !seen;
  if (seen || !windows_.is_grave(8)) return std::nullopt;
  return note(live::Trouble{time_ns, "blind", 0,
                            "events that the model needs are not being counted",
                            "see what this host can measure with: telltale doctor"});
}

void Health::note_unresolved(const Thread& process) {
  if (blind_) return;
  blind_ = {fmt::format("{} ({}) looked suspicious, but too few samples came to confirm it",
                        process.program, process.pid),
            "watch for longer, or sample faster with -F"};
}

std::optional<Blindness> Health::blindness() const {
  if (blind_) return blind_;
  if (delivery_.is_grave(kFewestThatMatter)) return loss_;
  if (windows_.failed > 0 && windows_.failed == windows_.all) {
    return Blindness{"nothing that the model needs could be measured", "see: telltale doctor"};
  }
  return std::nullopt;
}

}  // namespace telltale
