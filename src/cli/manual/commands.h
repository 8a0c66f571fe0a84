#pragma once

#include "cli/commands.h"
#include "cli/manual/outline.h"

namespace telltale {

/// Of the table in command_line.cpp.
manual::Page outline_command_line();

int run_manual(const Arguments& arguments);
int run_completion(const Arguments& arguments);

}  // namespace telltale
