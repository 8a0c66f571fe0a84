#pragma once

#include <cstdint>
#include <optional>

#include "recording/channel.h"

namespace telltale {

/// A span in which a program left its graph.
struct Alert {
  enum class Kind : uint8_t {
    kUnknownCode,  ///< None of the states that were due ran.
    kIllegalTransition,
    kCutShort,  ///< `to` lasted less than it ever should.
  };

  Kind kind = Kind::kUnknownCode;
  size_t program = 0;
  std::optional<size_t> from;  ///< The state before the span.
  std::optional<size_t> to;    ///< The state after it.
  double begin_s = 0;
  double end_s = 0;
  double raised_s = 0;
  /// How many signs point to this program. One program's trouble can echo in another's scores.
  double evidence = 1;
  bool has_foreign = false;   ///< Frames meanwhile held what no state explains.
  double loop_hz = kMissing;  ///< Its frequency, if that was a loop.

  /// Between one half and one.
  double score() const { return 1 - 0.5 / (1 + evidence); }
};

/// A stay in a state.
struct Visit {
  size_t state = 0;
  double begin_s = 0;
  double end_s = 0;
};

}  // namespace telltale
