#pragma once

#include <CLI/CLI.hpp>
#include <memory>

namespace telltale {

/// CLI11's layout, wrapped, and without its lists of the flags that each flag excludes or needs.
std::shared_ptr<CLI::Formatter> help_formatter();

}  // namespace telltale
