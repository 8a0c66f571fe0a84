#pragma once

#include <fmt/core.h>

#include <cstdint>

#include "base/error.h"
#include "formats/input/limits.h"

namespace telltale::formats {

/// Throws if so few bytes unpack to so many that the file can hardly be a recording.
inline void check_unpacking(std::string_view name, uint64_t packed, uint64_t unpacked,
                            size_t most_times) {
  if (unpacked <= kFreelyUnpackedBytes + most_times * packed) return;
  throw Error(fmt::format("{}: the file unpacks to more than {} times its size", name, most_times),
              "if it is a recording, unpack it first");
}

}  // namespace telltale::formats
