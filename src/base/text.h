#pragma once

#include <string>
#include <string_view>

namespace telltale {

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

bool equal_ignoring_case(std::string_view a, std::string_view b);

}  // namespace telltale
