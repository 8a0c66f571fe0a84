#pragma once

#include <string>

#include "cli/manual/outline.h"

// Pages of section 1, in the macros of man(7).
namespace telltale::manual {

std::string overview_page(const Page& program);
std::string command_page(const Page& program, const Page& command);

}  // namespace telltale::manual
