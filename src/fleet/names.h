#pragma once

#include <string>
#include <string_view>

// The subjects and ids of a fleet, as docs/fleet.md lists them.
namespace telltale::fleet {

inline constexpr std::string_view kFindings = "telltale.findings.";
inline constexpr std::string_view kRecordings = "telltale.recordings.";
inline constexpr std::string_view kModels = "telltale.models.";

/// The host's name as the end of a subject. One that is a valid host name stays as it is.
std::string host_token(std::string_view host);
/// Throws unless the name can be one token of a subject.
void check_token(std::string_view name, std::string_view what);

inline std::string findings_subject(std::string_view host) {
  return std::string(kFindings) + host_token(host);
}
/// What the subjects of a group's recordings start with. The host follows.
inline std::string recordings_prefix(const std::string& group) {
  return std::string(kRecordings) + group + '.';
}

/// A UUID of version 5. The same content gives the same id anywhere, so a repeat can be told.
std::string id_of(std::string_view content);

}  // namespace telltale::fleet
