#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/manual/outline.h"

namespace telltale::manual {

struct Shell {
  std::string_view name;
  std::string_view summary;
  std::string (*script)(const Page& program);
};

std::span<const Shell> shells();

}  // namespace telltale::manual
