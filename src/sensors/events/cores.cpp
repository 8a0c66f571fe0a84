#include "sensors/events/cores.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>

#include "sensors/kernel/fields.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

constexpr char kPmuFolder[] = "/sys/bus/event_source/devices";

/// The PMU of one kind of core. An x86 processor with only one kind has none of these.
struct CorePmu {
  std::string name;
  uint32_t type = 0;
  std::vector<int> cpus;

  bool is_intels() const { return name.starts_with("cpu_"); }
};

std::vector<CorePmu> core_pmus(Kernel& kernel) {
  std::vector<CorePmu> pmus;
  for (const std::string& name : kernel.list_folder(kPmuFolder)) {
    std::vector<int> cpus = read_cpu_list(kernel, fmt::format("{}/{}/cpus", kPmuFolder, name));
    if (cpus.empty()) continue;
    if (const auto type = read_number(kernel, fmt::format("{}/{}/type", kPmuFolder, name)))
      pmus.push_back({name, static_cast<uint32_t>(*type), std::move(cpus)});
  }
  return pmus;
}

/// Arm's driver opens any raw number, and one that the core lacks then reads zero. But of the
/// architecture's common events, it lists those that the core has.
bool lacks_common_event(Kernel& kernel, const CorePmu& pmu, EventCode code) {
  constexpr uint64_t kLastAlwaysListed = 0x30;
  constexpr uint64_t kLastCommon = 0x3f;
  if (code.type != PERF_TYPE_RAW || !pmu.name.starts_with("armv") || code.config > kLastCommon)
    return false;
  const std::string folder = fmt::format("{}/{}", kPmuFolder, pmu.name);
  // A kernel that is too old for `caps` may not know the later events by name.
  if (code.config > kLastAlwaysListed && !kernel.open_folder(folder + "/caps")) return false;
  const std::vector<std::string> names = kernel.list_folder(folder + "/events");
  return !names.empty() && std::ranges::none_of(names, [&](const std::string& name) {
    const std::string file = kernel.read_file(folder + "/events/" + name).value_or("");
    std::string_view terms = file;
    take_field(terms, 'x');  // As in "event=0x0011".
    return integer_in<uint64_t>(terms, 16) == code.config;
  });
}

/// Before Linux 6.6, Arm's driver refuses a generic code that names its PMU, and gives one that
/// names none to a single kind of core. With a CPU named, every version finds the right PMU.
std::vector<Event::Variant> on_arm_cores(Kernel& kernel, const std::vector<CorePmu>& pmus,
                                         EventCode code) {
  std::vector<Event::Variant> variants;
  for (const CorePmu& pmu : pmus) {
    // Work on such a core would pass for none.
    if (lacks_common_event(kernel, pmu, code)) return {};
    if (pmus.size() == 1) return {{code}};
    for (const int cpu : pmu.cpus) variants.push_back({code, {cpu}});
  }
  return variants;
}

std::vector<Event::Variant> on_intel_cores(const std::vector<CorePmu>& pmus, EventCode code) {
  if (pmus.size() == 1) return {{code}};
  std::vector<Event::Variant> variants;
  for (const CorePmu& pmu : pmus) {
    EventCode own = code;
    if (code.type == PERF_TYPE_RAW) {
      own.type = pmu.type;
    } else {
      own.config |= uint64_t{pmu.type} << PERF_PMU_TYPE_SHIFT;
    }
    variants.push_back({own, pmu.cpus});
  }
  return variants;
}

/// Those that could count the code; none if it is not a core's to count.
std::vector<CorePmu> core_pmus_for(Kernel& kernel, EventCode code) {
  const bool is_cores = code.type == PERF_TYPE_HARDWARE || code.type == PERF_TYPE_HW_CACHE ||
                        code.type == PERF_TYPE_RAW;
  return is_cores ? core_pmus(kernel) : std::vector<CorePmu>();
}

}  // namespace

bool has_core_pmu(Kernel& kernel) {
  return kernel.open_folder(fmt::format("{}/cpu", kPmuFolder)) || !core_pmus(kernel).empty();
}

std::vector<Event::Variant> variants_of_generic(Kernel& kernel, EventCode code) {
  const std::vector<CorePmu> pmus = core_pmus_for(kernel, code);
  if (pmus.empty()) return {{code}};
  return pmus.front().is_intels() ? on_intel_cores(pmus, code) : on_arm_cores(kernel, pmus, code);
}

std::vector<Event::Variant> variants_of_vendors(Kernel& kernel, EventCode code) {
  const std::vector<CorePmu> pmus = core_pmus_for(kernel, code);
  if (pmus.empty() || pmus.front().is_intels()) return {{code}};
  return on_arm_cores(kernel, pmus, code);
}

}  // namespace telltale::sensors
