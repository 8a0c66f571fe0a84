#pragma once

#include <string>

#include "cli/commands.h"
#include "learn/dataset.h"

namespace telltale {

/// Reads a path as the flags say, and shows the reader's warnings.
Reading read_input(const std::string& path, const Arguments& arguments);

/// All of `arguments.files`, with their labels.
Dataset read_dataset(const Arguments& arguments);

}  // namespace telltale
