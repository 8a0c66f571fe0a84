#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "recording/channel.h"
#include "recording/samples.h"

namespace telltale {

/// How a running process looks to a watcher at this moment.
struct Standing {
  enum class State : uint8_t { kQuiet, kSuspicious, kMalicious };

  Thread process;
  State state = State::kQuiet;
  double score = kMissing;  ///< Of its present evidence; missing before its first window.
  std::string label;        ///< Its behaviour, or else its activity.
  int64_t busy_ns = 0;      ///< The processor time of all its samples.
};

inline std::string_view name_of(Standing::State state) {
  constexpr std::array<std::string_view, 3> kNames{"quiet", "suspicious", "malicious"};
  return kNames[static_cast<size_t>(state)];
}

}  // namespace telltale
