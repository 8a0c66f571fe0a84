#pragma once

#include <string>

#include "evaluate/evaluation.h"

namespace telltale {

std::string evaluation_json(const Evaluation& evaluation);
std::string evaluation_text(const Evaluation& evaluation);

}  // namespace telltale
