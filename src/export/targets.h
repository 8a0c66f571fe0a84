#pragma once

#include <span>
#include <string>
#include <string_view>

#include "export/job.h"

namespace telltale::exporting {

/// What `--to` names.
struct Target {
  std::string_view name;
  std::string_view summary;
  Bundle (*write)(const Job&);
  /// Builds and runs a bundle. Says in a sentence how it agreed, or throws.
  std::string (*verify)(const Job&, const Bundle&);
  bool is_integer = true;
};

std::span<const Target> targets();

}  // namespace telltale::exporting
