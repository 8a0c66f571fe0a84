#pragma once

#include <string>
#include <vector>

#include "learn/train.h"
#include "models/model.h"

namespace telltale {

/// What a model is, needs and has learned, and what training tried, if that is known.
std::string model_json(const Model& model, const std::vector<Trial>& trials = {});
std::string model_text(const Model& model, const std::vector<Trial>& trials = {});

}  // namespace telltale
