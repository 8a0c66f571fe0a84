#pragma once

#include <string>
#include <vector>

namespace telltale {

/// Runs the `telltale` command with these arguments, and returns its exit code.
int run_command_line(std::vector<std::string> words);

}  // namespace telltale
