#pragma once

#include "sensors/kernel/kernel.h"

namespace telltale::sensors {

/// Looks a name such as `L2_RQSTS:MISS` up in libpfm4's tables for this processor.
std::optional<EventCode> encode_vendor_event(const std::string& name);

}  // namespace telltale::sensors
