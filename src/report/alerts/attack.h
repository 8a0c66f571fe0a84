#pragma once

#include <string_view>

namespace telltale {

/// An entry of MITRE ATT&CK for Enterprise, with its tactic.
struct Technique {
  std::string_view id;
  std::string_view name;
  std::string_view tactic_id;
  std::string_view tactic;
};

/// For a behaviour or an activity. Null where ATT&CK has none, as for cache timing.
const Technique* technique_of(std::string_view label);

}  // namespace telltale
