#include "harness.h"
#include "report/alerts/formats.h"
#include "service/settings_file.h"

// What a service is given: its settings, and findings from other hosts. Nothing is opened or sent.
void telltale::fuzz::try_input(std::string_view bytes) {
  if (!bytes.starts_with('{')) {
    parse_settings(bytes, "/input.toml");
    return;
  }
  const Notice notice = Notice::parse(bytes);
  for (const AlertFormat& format : alert_formats()) {
    const std::string line = format.encode(notice, bytes.size() % 2 == 0);
    require(line.find('\n') == line.size() - 1, "a finding is one line");
    require(line.find('\x1b') == std::string::npos, "a finding cannot steer a terminal");
  }
}
