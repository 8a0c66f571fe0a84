#include "recording/event_names.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/fields.h"
#include "base/text.h"

namespace telltale {
namespace {

constexpr size_t kNone = std::string_view::npos;

struct Spellings {
  std::string_view name;
  std::string_view others;  ///< Between spaces; in lower case, with '-' for '_'.
};

// PAPI presets appear only where they count the same thing, and Arm's architected names only
// where the kernel programs them for the generic event.
constexpr Spellings kEvents[] = {
    {"cycles", "cpu-cycles papi-tot-cyc"},
    {"instructions", "papi-tot-ins inst-retired inst-retired.any"},
    {"branches", "branch-instructions papi-br-ins br-retired"},
    {"branch-misses", "papi-br-msp br-mis-pred"},
    {"cache-references", "papi-l3-tca l1d-cache"},
    {"cache-misses", "papi-l3-tcm l1d-cache-refill"},
    {"bus-cycles", ""},
    {"ref-cycles", "ref-cpu-cycles papi-ref-cyc"},
    {"stalled-cycles-frontend", "idle-cycles-frontend stall-frontend"},
    {"stalled-cycles-backend", "idle-cycles-backend stall-backend"},
    {"task-clock", ""},
    {"cpu-clock", ""},
    {"page-faults", "faults"},
    {"minor-faults", "page-faults-min"},
    {"major-faults", "page-faults-maj"},
    {"context-switches", "cs"},
    {"cpu-migrations", "migrations"},
    {"alignment-faults", ""},
    {"emulation-faults", ""},
    {"cgroup-switches", ""},
    {"duration_time", "duration-time"},
    {"user_time", "user-time"},
    {"system_time", "system-time"},
    {"L1-dcache-load-misses", "papi-l1-ldm"},
    {"L1-dcache-store-misses", "papi-l1-stm"},
    {"L1-icache-load-misses", "papi-l1-icm"},
    {"iTLB-load-misses", "papi-tlb-im"},
};

// perf spells a cache event as CACHE-OPERATION-RESULT, and each part in several ways.
constexpr Spellings kCaches[] = {
    {"L1-dcache", "l1-dcache l1-data l1-d l1d"},
    {"L1-icache", "l1-icache l1-instruction l1-i l1i"},
    {"LLC", "llc"},  // perf also takes "L2" for it, but in a table that means the second level.
    {"dTLB", "dtlb d-tlb data-tlb"},
    {"iTLB", "itlb i-tlb instruction-tlb"},
    {"branch", "branch bpu btb bpc"},
    {"node", "node"},
};
constexpr Spellings kOperations[] = {
    {"load", "loads load read"},
    {"store", "stores store write"},
    {"prefetch", "prefetches prefetch speculative-read speculative-load"},
};
constexpr std::string_view kAccessWords = "refs reference ops access";
constexpr std::string_view kMissWords = "misses miss";

/// Terms that say how to sample an event, and not what it is.
constexpr std::string_view kSamplingTerms =
    "period freq call-graph stack-size max-stack time inherit no-inherit overwrite no-overwrite "
    "percore metric-id";

bool is_among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (take_field(words, ' ') == word) return true;
  }
  return false;
}

/// Removes the spelling that starts `key`, and returns the name that it stands for.
std::string_view take_part(std::string_view& key, std::span<const Spellings> parts) {
  for (auto [name, others] : parts) {
    while (!others.empty()) {
      const std::string_view word = take_field(others, ' ');
      if (!key.starts_with(word) || (key.size() > word.size() && key[word.size()] != '-')) continue;
      key.remove_prefix(std::min(key.size(), word.size() + 1));
      return name;
    }
  }
  return {};
}

std::optional<std::string> cache_event(std::string_view key) {
  const std::string cache(take_part(key, kCaches));
  const std::string operation(take_part(key, kOperations));
  if (cache.empty() || operation.empty()) return std::nullopt;
  if (is_among(key, kMissWords)) return cache + '-' + operation + "-misses";
  if (!key.empty() && !is_among(key, kAccessWords)) return std::nullopt;
  return cache + '-' + operation + (operation == "prefetch" ? "es" : "s");
}

std::optional<std::string> generic_event(std::string_view name) {
  std::string folded = lower_case(name);
  std::ranges::replace_if(
      folded, [](char c) { return c == '_' || c == ' '; }, '-');
  std::string_view key = folded;
  for (const std::string_view prefix : {"perf-count-hw-", "perf-count-sw-"}) {
    if (key.starts_with(prefix)) key.remove_prefix(prefix.size());
  }
  for (const Spellings& event : kEvents) {
    if (key == event.name || is_among(key, event.others)) return std::string(event.name);
  }
  return cache_event(key);
}

bool is_core_pmu(std::string_view name) {
  return is_among(name, "cpu cpu_core cpu_atom cpu_lowpower") || name.starts_with("armv") ||
         (name.starts_with("apple_") && name.ends_with("_pmu"));
}

bool is_modifiers(std::string_view text) {
  return !text.empty() && text.find_first_not_of("ukhIGHpPSDWebRX") == kNone;
}

/// An event's spelling, taken apart.
struct Event {
  std::string_view pmu;  ///< What precedes the slashes, if it is not the event itself.
  std::string name;      ///< Or the terms that select the event.
  std::string modifiers;
};

void take_modifiers(std::string_view& text, Event& event) {
  for (size_t colon = text.rfind(':'); colon != kNone && is_modifiers(text.substr(colon + 1));
       colon = text.rfind(':')) {
    event.modifiers += text.substr(colon + 1);
    text = text.substr(0, colon);
  }
}

std::string without_sampling_terms(std::string_view terms) {
  std::string kept;
  while (!terms.empty()) {
    const std::string_view term = take_field(terms, ',');
    if (is_among(term.substr(0, term.find('=')), kSamplingTerms)) continue;
    kept.append(kept.empty() ? "" : ",").append(term);
  }
  return kept;
}

Event take_apart(std::string_view text) {
  Event event;
  text = trim(text);
  // Unmerged counts were once written "cycles [cpu_core]".
  if (const size_t open = text.rfind(" ["); open != kNone && text.ends_with(']')) {
    const std::string_view pmu = text.substr(open + 2, text.size() - open - 3);
    if (is_core_pmu(pmu)) {
      event.pmu = pmu;
      text = text.substr(0, open);
    }
  }
  take_modifiers(text, event);
  const size_t open = text.find('/');
  const size_t close = text.rfind('/');
  if (open == close || (close + 1 < text.size() && !is_modifiers(text.substr(close + 1)))) {
    event.name = text;
    return event;
  }
  event.modifiers += text.substr(close + 1);
  std::string_view terms = text.substr(open + 1, close - open - 1);
  take_modifiers(terms, event);
  event.name = without_sampling_terms(terms);
  if (event.name.empty()) {
    event.name = text.substr(0, open);
  } else {
    event.pmu = text.substr(0, open);
  }
  return event;
}

std::optional<std::string> generic_event(const Event& event) {
  if (!event.pmu.empty() && !is_core_pmu(event.pmu) && !is_among(event.pmu, "software tool")) {
    return std::nullopt;
  }
  return generic_event(event.name);
}

}  // namespace

std::string canonical_event(std::string_view spelling) {
  const Event event = take_apart(spelling);
  const bool user = event.modifiers.find('u') != kNone;
  const bool kernel = event.modifiers.find('k') != kNone;
  const std::string mode = user == kernel ? "" : user ? "u" : "k";

  const std::optional<std::string> generic = generic_event(event);
  const bool on_core = is_core_pmu(event.pmu);
  if (generic || event.pmu.empty() || (on_core && event.name.find('=') == kNone)) {
    return generic.value_or(event.name) + (mode.empty() ? "" : ':' + mode);
  }
  return std::string(on_core ? "cpu" : event.pmu) + '/' + event.name + '/' + mode;
}

bool is_known_event(std::string_view spelling) {
  return generic_event(take_apart(spelling)).has_value();
}

bool is_clock_event(std::string_view spelling) {
  const std::optional<std::string> name = generic_event(take_apart(spelling));
  return name == "task-clock" || name == "cpu-clock";
}

std::string_view core_pmu(std::string_view spelling) {
  const std::string_view pmu = take_apart(spelling).pmu;
  return pmu != "cpu" && is_core_pmu(pmu) ? pmu : std::string_view();
}

bool is_probe(std::string_view event) {
  const size_t colon = event.find(':');
  const std::string_view group = event.substr(0, colon);
  return colon != kNone && (is_among(group, "probe kprobes uprobes") ||
                            group.starts_with("probe_") || group.starts_with("sdt_"));
}

}  // namespace telltale
