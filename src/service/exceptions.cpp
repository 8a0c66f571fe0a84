#include "service/exceptions.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace telltale {
namespace {

/// A backslash is no escape, since systemd puts them in the names of cgroups.
bool fits(const std::string& pattern, const std::string& path, int flags = 0) {
  return ::fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_NOESCAPE | flags) == 0;
}

bool covers(const ExceptionRule& exception, const Json& place) {
  // The kernel adds this to the path of a program that was upgraded while it ran.
  constexpr std::string_view kDeleted = " (deleted)";
  std::string executable = text_at(place, "executable");
  if (executable.ends_with(kDeleted)) executable.resize(executable.size() - kDeleted.size());
  const auto is_it = [&](const std::string& pattern) { return fits(pattern, executable); };
  return (exception.executables.empty() || std::ranges::any_of(exception.executables, is_it)) &&
         (exception.cgroup.empty() ||
          fits(exception.cgroup, text_at(place, "cgroup"), FNM_LEADING_DIR));
}

}  // namespace

void ExceptionRule::set_executable(const std::string& pattern) {
  if (!pattern.starts_with('/')) {
    throw Error(fmt::format("'{}' is not an absolute path", pattern),
                "any program can give itself a name, so write the whole path");
  }
  std::error_code unreadable;
  executables = {pattern};
  const std::string followed = std::filesystem::weakly_canonical(pattern, unreadable);
  if (!unreadable && followed != pattern) executables.push_back(followed);
}

void ExceptionRule::set_cgroup(std::string pattern) {
  for (const std::string_view mount : {"/sys/fs/cgroup/unified/", "/sys/fs/cgroup/"}) {
    if (pattern.starts_with(mount)) pattern.erase(0, mount.size());
  }
  pattern.erase(pattern.find_last_not_of('/') + 1);
  if (pattern.empty()) throw Error("the exception would cover everything");
  cgroup = pattern.starts_with('/') ? pattern : '/' + pattern;
}

bool is_excepted(std::span<const ExceptionRule> exceptions, const Notice& notice, int64_t unix_ns) {
  const auto is_covered = [&](const Json& place) {
    return std::ranges::any_of(exceptions, [&](const ExceptionRule& exception) {
      return !exception.has_expired(unix_ns) && covers(exception, place) &&
             (exception.behaviour.empty() ||
              equal_ignoring_case(exception.behaviour, notice.label()));
    });
  };
  const Json& places = notice.places();
  return !places.empty() && std::all_of(places.begin(), places.end(), is_covered);
}

}  // namespace telltale
