#include "base/descriptor_names.h"

#include <unistd.h>

#include <charconv>

namespace telltale {

std::optional<int> descriptor_named(std::string_view path) {
  if (path == "/dev/stdin") return STDIN_FILENO;
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    int number = 0;
    const char* end = path.data() + path.size();
    const auto [stop, failure] = std::from_chars(path.data() + folder.size(), end, number);
    if (stop == end && failure == std::errc()) return number;
  }
  return std::nullopt;
}

}  // namespace telltale
