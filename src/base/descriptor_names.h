#pragma once

#include <optional>
#include <string_view>

namespace telltale {

/// 1 for "/dev/stdout", and 63 for "/dev/fd/63": the descriptor of this process that a path means.
std::optional<int> descriptor_named(std::string_view path);

}  // namespace telltale
