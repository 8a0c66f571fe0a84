#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "models/lstm.h"
#include "models/lstm/passes.h"

namespace telltale {

/// Scores many copies of one sequence, each with some of its values replaced by a baseline row's.
///
/// The inputs' part of the gates is computed once. A chunk runs again only under masks that it has
/// not met before, so masks that come from a fixed grid of blocks soon cost next to nothing.
/// For one thread at a time. The form must outlive it.
class LstmMasker {
 public:
  struct Mask {
    size_t first = 0;
    size_t steps = 0;
    std::span<const uint32_t> features;  ///< Empty for all of them.
  };

  /// `baseline` is a row as it would be measured; NaN stands for the mean.
  LstmMasker(const Lstm& form, const Sequence& sequence, std::span<const float> baseline);

  /// Equals the form's margin of the masked copy. Masks may overlap. Throws if one lies outside the
  /// sequence.
  float margin(std::span<const Mask> masks);

 private:
  /// The masks on a chunk, one after another: first step and end within the chunk, the number of
  /// features, and those features.
  using Pattern = std::vector<uint32_t>;

  void add_to_patterns(const Mask& mask);
  lstm::Pool remembered(size_t chunk, const Pattern& pattern);
  lstm::Pool run(size_t chunk, const Pattern& pattern);

  const lstm::Weights& weights_;
  size_t steps_;
  /// A row for each step, and a last one for the baseline.
  AlignedFloats inputs_;
  AlignedFloats gates_;
  std::vector<Pattern> patterns_;                     ///< Of the current copy, by chunk.
  std::vector<std::map<Pattern, lstm::Pool>> known_;  ///< By chunk.
  size_t known_bytes_ = 0;
  lstm::Tape tape_;
};

}  // namespace telltale
