#include <fmt/chrono.h>
#include <syslog.h>
#include <unistd.h>

#include <algorithm>

#include "report/alerts/formats.h"

namespace telltale {
namespace {

/// By `Severity`.
constexpr int kSyslogLevels[] = {LOG_NOTICE, LOG_WARNING, LOG_CRIT};

/// A field of an RFC 5424 header: printable ASCII without spaces, and never empty.
std::string header_field(std::string text, size_t most) {
  std::ranges::replace_if(
      text, [](char c) { return c <= ' ' || c > '~'; }, '_');
  return text.empty() ? "-" : text.substr(0, most);
}

}  // namespace

std::string syslog_line(const Notice& notice, bool is_local) {
  const int priority = LOG_DAEMON | kSyslogLevels[static_cast<size_t>(notice.severity())];
  // The daemons behind /dev/log expect the header of syslog(3), and journald knows no other.
  if (is_local) {
    return fmt::format("<{}>{:%b %e %T} telltale[{}]: {}", priority,
                       fmt::localtime(notice.unix_ns() / 1'000'000'000), ::getpid(),
                       json_line(notice.finding));
  }
  return fmt::format("<{}>1 {} {} telltale - {} - {}", priority, timestamp(notice.unix_ns()),
                     header_field(notice["host"], 255), header_field(notice.label(), 32),
                     json_line(notice.finding));
}

}  // namespace telltale
