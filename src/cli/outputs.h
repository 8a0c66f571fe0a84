#pragma once

#include <string>
#include <string_view>

#include "cli/commands.h"

namespace telltale {

/// Throws now, before the long work, if the file could not be written or is one of the inputs.
/// An empty path asks for no file.
void check_output(const std::string& path, const Arguments& arguments);

/// Whole or not at all.
void write_output(const std::string& path, std::string_view bytes);

/// The input files without their folders, since reports get passed on.
std::string data_name(const Arguments& arguments);

}  // namespace telltale
