#pragma once

#include <telltale/error.h>

#include <string_view>

namespace telltale {

/// "PATH: ACTION: " and the text of `errno`.
Error system_failure(std::string_view path, std::string_view action);

}  // namespace telltale
