#pragma once

#include <cmath>
#include <string>

#include "service/service.h"

// The commands that stand beside a fleet's server.
namespace telltale {

struct ServerJob {
  double duration_s = HUGE_VAL;
  bool drains = false;  ///< End once nothing is left to do.
};

/// Scores the recordings of the settings' group, and publishes the findings.
void work(Service& service, const ServerJob& job);

/// Writes the fleet's findings to the outputs. Collectors of one name share them, and a new name
/// starts from the oldest that the server has.
void collect(Service& service, const ServerJob& job, const std::string& name);

}  // namespace telltale
