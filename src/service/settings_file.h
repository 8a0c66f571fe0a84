#pragma once

#include <string>
#include <string_view>

#include "service/settings.h"

namespace telltale {

/// Reads TOML. An `Error` names the line and the cause. Relative paths start at the file's folder.
Settings read_settings(const std::string& path);
Settings parse_settings(std::string_view text, const std::string& path);

}  // namespace telltale
