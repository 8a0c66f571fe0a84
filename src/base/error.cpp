#include "base/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace telltale {

Error system_failure(std::string_view path, std::string_view action) {
  return Error(fmt::format("{}: {}: {}", path, action, std::generic_category().message(errno)));
}

}  // namespace telltale
