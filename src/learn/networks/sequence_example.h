#pragma once

#include <cstdint>
#include <optional>

#include "models/sequence.h"

namespace telltale {

/// What a sequence learner learns from. The label is of the whole, and says nothing of where.
struct SequenceExample {
  Sequence sequence;
  bool malicious = false;
  /// Examples of one group, such as the windows of a run, are held out together. Without one, an
  /// example stands alone.
  std::optional<uint64_t> group;
};

}  // namespace telltale
