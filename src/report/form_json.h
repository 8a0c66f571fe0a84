#pragma once

#include "features/graph.h"
#include "models/form.h"
#include "report/json.h"

namespace telltale {

/// What a form has learned, whole. Thresholds, edges and means are in natural units. Only the size
/// is given of an ensemble or a kernel machine, which no one could read.
Json form_json(const Form& form, const Graph& graph);

}  // namespace telltale
