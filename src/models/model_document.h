#pragma once

#include <string>
#include <string_view>

#include "models/model.h"

// The CBOR body of a model file.
namespace telltale {

std::string model_to_document(const Model& model);
Model model_from_document(std::string_view cbor);

}  // namespace telltale
