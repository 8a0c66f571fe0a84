#pragma once

#include "formats/input/input.h"

namespace telltale::formats {

/// Whether bytes begin as gzip or zstd data does.
bool is_compressed(std::string_view start);

/// The same input with gzip or zstd undone, and in UTF-8 if it has a byte-order mark.
Input decoded(Input input);

}  // namespace telltale::formats
