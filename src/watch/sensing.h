#pragma once

#include "models/model.h"
#include "sensors/options.h"

namespace telltale {

/// What to measure so that a model gets its inputs, in the mode and at the pace that it learned.
SensorOptions sensor_options_for(const Model& model);

/// What to count for an input, as `record -e` would spell it.
std::string event_of(const Input& input);

}  // namespace telltale
