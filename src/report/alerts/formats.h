#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/alerts/notice.h"

namespace telltale {

/// A way to write findings.
struct AlertFormat {
  std::string_view name;
  std::string_view summary;
  /// Ends in a newline. `is_local` if it goes to a daemon's socket on this host.
  std::string (*encode)(const Notice& notice, bool is_local);
  std::string_view usual_place = "-";
  bool is_for_people = false;
};

std::span<const AlertFormat> alert_formats();

std::string ocsf_line(const Notice& notice, bool is_local);
std::string falco_line(const Notice& notice, bool is_local);
std::string syslog_line(const Notice& notice, bool is_local);

}  // namespace telltale
