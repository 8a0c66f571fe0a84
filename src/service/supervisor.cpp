#include "service/supervisor.h"

#include <systemd/sd-daemon.h>

#include "report/text_table.h"

namespace telltale::supervisor {

void ready() { sd_notify(0, "READY=1"); }

void alive() {
  if (sd_watchdog_enabled(0, nullptr) > 0) sd_notify(0, "WATCHDOG=1");
}

void status(const std::string& text) { sd_notify(0, ("STATUS=" + printable(text)).c_str()); }

void stopping() { sd_notify(0, "STOPPING=1"); }

}  // namespace telltale::supervisor
