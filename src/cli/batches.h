#pragma once

#include <functional>
#include <optional>

#include "cli/commands.h"
#include "recording/live.h"
#include "sensors/options.h"

namespace telltale {

/// Runs the command once for each `arguments.batch_size` of the events, and writes one recording
/// of them all. `consume` sees its events. Returns the command's exit status.
std::optional<int> record_in_batches(const Arguments& arguments, const SensorOptions& options,
                                     const std::function<void(const live::Event&)>& consume);

}  // namespace telltale
