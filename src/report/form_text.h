#pragma once

#include <string>

#include "features/graph.h"
#include "models/form.h"

namespace telltale {

/// What a form has learned, for people: its rules, tree, weights or tables, with the features'
/// names and natural units. A long one is cut short, and says so.
std::string form_text(const Form& form, const Graph& graph);

}  // namespace telltale
