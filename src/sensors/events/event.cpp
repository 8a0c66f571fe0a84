#include "sensors/events/event.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "recording/event_names.h"
#include "sensors/events/cores.h"
#include "sensors/kernel/fields.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

struct NamedCode {
  std::string_view name;
  EventCode code;
};

constexpr NamedCode kGenericEvents[] = {
    {"cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}},
    {"instructions", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS}},
    {"cache-references", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES}},
    {"cache-misses", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}},
    {"branches", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS}},
    {"branch-misses", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES}},
    {"bus-cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES}},
    {"stalled-cycles-frontend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND}},
    {"stalled-cycles-backend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND}},
    {"ref-cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES}},
    {"cpu-clock", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK}},
    {"task-clock", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK}},
    {"page-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}},
    {"minor-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN}},
    {"major-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ}},
    {"context-switches", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}},
    {"cpu-migrations", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS}},
    {"alignment-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS}},
    {"emulation-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS}},
    {"cgroup-switches", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES}},
};

// Both in the order of the kernel's numbers.
constexpr std::string_view kCaches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                        "iTLB",      "branch",    "node"};
constexpr std::string_view kOutcomes[][2] = {
    {"loads", "load-misses"}, {"stores", "store-misses"}, {"prefetches", "prefetch-misses"}};

std::optional<EventCode> generic_code(std::string_view name) {
  for (const NamedCode& event : kGenericEvents) {
    if (event.name == name) return event.code;
  }
  for (uint64_t cache = 0; cache < std::size(kCaches); ++cache) {
    for (uint64_t operation = 0; operation < std::size(kOutcomes); ++operation) {
      for (const uint64_t missed : {0, 1}) {
        if (name != fmt::format("{}-{}", kCaches[cache], kOutcomes[operation][missed])) continue;
        return EventCode{PERF_TYPE_HW_CACHE, cache | operation << 8 | missed << 16};
      }
    }
  }
  if (!name.starts_with('r')) return std::nullopt;
  const auto raw = integer_in<uint64_t>(name.substr(1), 16);
  return raw ? std::optional(EventCode{PERF_TYPE_RAW, *raw}) : std::nullopt;
}

std::optional<EventCode> tracepoint_code(Kernel& kernel, std::string_view name) {
  const size_t colon = name.find(':');
  if (colon == name.npos || name.find('/') != name.npos) return std::nullopt;
  std::string folder;
  try {
    folder = tracepoint_folder(kernel);
  } catch (const Error& error) {
    throw Error(fmt::format("'{}' is no event of this processor, and {}", name, error.what()),
                fmt::format("if it is a tracepoint: {}", error.hint()));
  }
  const auto id = read_number(
      kernel, fmt::format("{}/{}/{}/id", folder, name.substr(0, colon), name.substr(colon + 1)));
  if (!id) return std::nullopt;
  return EventCode{PERF_TYPE_TRACEPOINT, static_cast<uint64_t>(*id)};
}

std::vector<Event::Variant> find_variants(Kernel& kernel, const std::string& name,
                                          std::string_view spelling) {
  if (const auto code = generic_code(name)) return variants_of_generic(kernel, *code);
  // As spelled, because a unit mask such as ":S" looks like one of perf's modifiers.
  if (const auto code = kernel.vendor_event(std::string(trim(spelling))))
    return variants_of_vendors(kernel, *code);
  if (const auto code = tracepoint_code(kernel, name)) return {{*code}};
  throw Error(fmt::format("unknown event '{}'", spelling),
              fmt::format("use a cache event such as LLC-load-misses, a raw one such as r01c2, "
                          "GROUP:TRACEPOINT, a libpfm4 name for this processor, or one of: {}",
                          fmt::join(names_in(kGenericEvents), ", ")));
}

uint64_t config_of(const Event::Variant& variant) { return variant.code.config; }

}  // namespace

const EventCode* Event::code_on(int cpu) const {
  for (const Variant& variant : variants) {
    if (variant.cpus.empty() || std::ranges::binary_search(variant.cpus, cpu)) return &variant.code;
  }
  return nullptr;
}

bool Event::is_clock() const {
  if (needs_pmu()) return false;
  const EventCode& code = variants.front().code;
  return code.type == PERF_TYPE_SOFTWARE &&
         (code.config == PERF_COUNT_SW_CPU_CLOCK || code.config == PERF_COUNT_SW_TASK_CLOCK);
}

bool Event::needs_pmu() const {
  if (variants.empty()) return true;
  const uint32_t type = variants.front().code.type;
  return type != PERF_TYPE_SOFTWARE && type != PERF_TYPE_TRACEPOINT;
}

bool Event::is_invisible() const {
  if (mode != Mode::kUser || needs_pmu()) return false;
  const EventCode& code = variants.front().code;
  // Of the tracepoints, only system calls and probes in user code fire with user registers.
  if (code.type == PERF_TYPE_TRACEPOINT) return !name.starts_with("syscalls:") && !is_probe(name);
  return code.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
         code.config == PERF_COUNT_SW_CPU_MIGRATIONS ||
         code.config == PERF_COUNT_SW_CGROUP_SWITCHES;
}

Event find_event(Kernel& kernel, std::string_view spelling, bool user_only) {
  Event event{.name = canonical_event(spelling)};
  std::string bare = event.name;
  if (bare.ends_with(":u") || bare.ends_with(":k")) {
    event.mode = bare.back() == 'u' ? Event::Mode::kUser : Event::Mode::kKernel;
    bare.resize(bare.size() - 2);
  } else if (user_only) {
    event.mode = Event::Mode::kUser;
    event.name += ":u";
  }
  event.variants = find_variants(kernel, bare, spelling);
  return event;
}

std::vector<Event> find_events(Kernel& kernel, const std::vector<std::string>& spellings,
                               bool user_only) {
  std::vector<Event> events;
  events.reserve(spellings.size());
  for (const std::string& spelling : spellings) {
    Event event = find_event(kernel, spelling, user_only);
    const auto namesake = std::ranges::find(events, event.name, &Event::name);
    if (namesake == events.end()) {
      events.push_back(std::move(event));
    } else if (!std::ranges::equal(event.variants, namesake->variants, {}, config_of, config_of)) {
      throw Error(
          fmt::format("'{}' and another event would both be called {}", spelling, event.name),
          "a unit mask looks like one of perf's modifiers: give one as a raw event, rNNN");
    }
  }
  return events;
}

}  // namespace telltale::sensors
