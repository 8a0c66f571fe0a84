#include <algorithm>
#include <array>

#include "base/error.h"
#include "sensors/doctor.h"
#include "sensors/events/known_work.h"

namespace telltale {
namespace {

using namespace sensors;

/// Names for one quantity, best first. perf has no generic event for the second level, so those
/// are libpfm4's for Intel, AMD and Arm; it knows only the ones that this processor has.
using Candidates = std::array<std::string_view, 6>;
constexpr Candidates kQuantities[] = {
    {"L1-dcache-load-misses", "L1D:REPLACEMENT", "L1D_CACHE_REFILL"},
    {"L2_RQSTS:MISS", "L2_RQSTS:DEMAND_DATA_RD_MISS", "MEM_LOAD_UOPS_RETIRED:L2_MISS",
     "CORE_TO_L2_CACHEABLE_REQUEST_ACCESS_STATUS:LS_RD_BLK_C", "L2_CACHE_MISS:DATA",
     "L2D_CACHE_REFILL"},
    {"LLC-load-misses", "LONGEST_LAT_CACHE:MISS", "LL_CACHE_MISS_RD", "L3D_CACHE_REFILL",
     "cache-misses"},
    {"instructions"},
    {"cycles"},
};

bool really_counts(Kernel& kernel, std::string_view name) {
  try {
    return !name.empty() && count_known_work(kernel, find_event(kernel, name, true)) > 0;
  } catch (const Error&) {
    return false;  // Another processor's name, or no permission.
  }
}

}  // namespace

std::vector<std::string> cache_miss_events(Kernel& kernel) {
  std::vector<std::string> events;
  const auto counts = [&kernel](std::string_view name) { return really_counts(kernel, name); };
  // Spares a machine without a PMU from starting libpfm4.
  if (!counts("instructions")) return events;
  for (const Candidates& candidates : kQuantities) {
    const auto found = std::ranges::find_if(candidates, counts);
    if (found != candidates.end()) events.emplace_back(*found);
  }
  return events;
}

}  // namespace telltale
