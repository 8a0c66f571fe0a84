#pragma once

#include <string>

#include "evaluate/evaluation.h"
#include "report/html/markup.h"

namespace telltale {

/// `data` names what was evaluated.
std::string evaluation_page(const Evaluation& evaluation, std::string_view data);

// Its parts, which the page of a comparison shares.
Html audit_section(const std::optional<std::vector<Doubt>>& doubts);
Html curves_and_confusion(const Evaluation& evaluation);
Html programs_section(const Evaluation& evaluation);

}  // namespace telltale
