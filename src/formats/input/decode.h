#pragma once

#include "formats/input/input.h"

namespace telltale::formats {

/// The same input with gzip or zstd undone, and in UTF-8 if it has a byte-order mark.
Input decoded(Input input);

}  // namespace telltale::formats
