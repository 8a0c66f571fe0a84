#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/model.h"

// Users' text in generated source, where it must stay text.
namespace telltale::exporting {

bool is_identifier(std::string_view name);

/// For each input, a name of its own in lower-case letters, digits and underscores.
std::vector<std::string> input_identifiers(const Model& model);

/// "cache-misses", or "current_ma, times 2^14": what to put into an input.
std::string input_text(const Model& model, size_t input);

/// What the detector is and what a sample is, for the top of a file.
std::string heading(const Model& model, std::string_view between_lines);

}  // namespace telltale::exporting
