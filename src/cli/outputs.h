#pragma once

#include <string>

#include "base/output_file.h"
#include "cli/commands.h"

namespace telltale {

/// Throws now, before the long work, if the file could not be written or is one of the inputs.
/// An empty path asks for no file.
void check_output(const std::string& path, const Arguments& arguments);

/// The input files without their folders, since reports get passed on.
std::string data_name(const Arguments& arguments);

}  // namespace telltale
