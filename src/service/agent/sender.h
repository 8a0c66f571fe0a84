#pragma once

#include <string>

#include "service/agent/agent.h"

// A small device's side of a fleet: it judges nothing, and sends recordings to the workers.
namespace telltale {

/// Puts a file in the spool, compressed. "-" is standard input.
void send_file(Service& service, const std::string& path);

/// Measures the target of the settings, and sends it in pieces of `piece_s` each.
void send_live(Service& service, const WatchJob& job, SensorOptions options, double piece_s);

}  // namespace telltale
