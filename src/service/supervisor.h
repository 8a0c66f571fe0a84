#pragma once

#include <string>

// What systemd is told. Without it, these do nothing.
namespace telltale::supervisor {

void ready();
/// Feeds the watchdog.
void alive();
/// The line that `systemctl status` shows.
void status(const std::string& text);
void stopping();

}  // namespace telltale::supervisor
