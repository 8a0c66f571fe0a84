#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "explain/finding.h"
#include "report/json.h"

namespace telltale {

enum class Severity : uint8_t { kLow, kMedium, kHigh };

struct SeverityName {
  const char* name;
  Severity severity;
};
/// By `Severity`.
inline constexpr SeverityName kSeverityNames[] = {
    {"low", Severity::kLow}, {"medium", Severity::kMedium}, {"high", Severity::kHigh}};

/// The `run` of a service's findings about itself.
inline constexpr const char* kOwnRun = "telltale";
/// `Notice::parse` takes a finding with so many places.
inline constexpr size_t kMostPlacesSent = 1000;

/// What makes a finding one event among those of many hosts.
struct Stamp {
  std::string id;
  int64_t unix_ns = 0;  ///< 0 if unknown.
  std::string host;
  std::string model;
};

/// A finding on its way to the outputs. It may have come from another host, so a key of the wrong
/// type reads as absent.
struct Notice {
  Json finding;
  std::string text;  ///< For people, at length. Empty if it came from another host.

  static Notice of(const Finding& finding);
  /// Throws unless the text is a finding with an id.
  static Notice parse(std::string_view json);

  void stamp(const Stamp& stamp);

  std::string operator[](const char* key) const;
  const Json& places() const;
  /// The strongest, or an empty object.
  const Json& place() const;
  Severity severity() const;
  /// The present, if it has no time.
  int64_t unix_ns() const;
  /// Its behaviour, activity or kind of trouble; failing those, its verdict.
  std::string label() const;
  /// The same for all findings of a kind: "Malicious behaviour: scanning".
  std::string title() const;
  /// One sentence, safe for a terminal.
  std::string summary() const;
};

/// Empty unless the key holds text.
std::string text_at(const Json& object, const char* key);

/// As in RFC 3339: "2027-01-04T15:04:05.123456Z".
std::string timestamp(int64_t unix_ns);

}  // namespace telltale
