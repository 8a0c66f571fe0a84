#pragma once

#include "models/model.h"
#include "sensors/options.h"

namespace telltale {

/// What to measure so that a model gets its inputs, in the mode and at the pace that it learned.
SensorOptions sensor_options_for(const Model& model);

}  // namespace telltale
