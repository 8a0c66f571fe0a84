#include "sensors/kernel/vendor_events.h"

// This brings its own perf_event_attr, so no other file may include it.
#include <perfmon/pfmlib_perf_event.h>

namespace telltale::sensors {

std::optional<EventCode> encode_vendor_event(const std::string& name) {
  // Starting libpfm4 probes every PMU that it knows, so only those who need it pay.
  static const bool ready = pfm_initialize() == PFM_SUCCESS;
  if (!ready) return std::nullopt;

  perf_event_attr attr{};
  pfm_perf_encode_arg_t request{.attr = &attr, .size = sizeof request};
  if (pfm_get_os_event_encoding(name.c_str(), PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request) !=
      PFM_SUCCESS) {
    return std::nullopt;
  }
  return EventCode{attr.type, attr.config, attr.config1, attr.config2};
}

}  // namespace telltale::sensors
