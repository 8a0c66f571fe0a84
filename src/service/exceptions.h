#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "report/alerts/notice.h"

namespace telltale {

/// Processes whose findings are not told. All that it names must match. Patterns are the shell's.
struct ExceptionRule {
  std::string place;                     ///< In the settings file.
  std::vector<std::string> executables;  ///< As written, and with links followed.
  std::string cgroup;                    ///< It covers those below it too.
  std::string behaviour;                 ///< Or activity.
  int64_t expires_unix_s = INT64_MAX;

  void set_executable(const std::string& pattern);
  void set_cgroup(std::string pattern);
  bool has_expired(int64_t unix_ns) const { return unix_ns / 1'000'000'000 >= expires_unix_s; }
  std::string expiry_note() const { return place + ": the exception has expired"; }
};

/// Whether the finding names processes, and each is covered at that moment.
bool is_excepted(std::span<const ExceptionRule> exceptions, const Notice& notice, int64_t unix_ns);

}  // namespace telltale
