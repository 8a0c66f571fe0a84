#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "recording/recording.h"

namespace telltale {

/// 0 is benign; any other is one more than an index of `Dataset::behaviours`.
using Label = uint16_t;
inline constexpr Label kBenignLabel = 0;

struct LabelledRun {
  Recording recording;
  Label label = kBenignLabel;  ///< If it changes, the first that is malicious.
  /// Only in a run whose label changes, and in the slices of one.
  std::vector<Label> row_labels;

  bool changes() const { return !row_labels.empty(); }
  bool has_malicious() const { return label != kBenignLabel; }
  bool has_benign() const;
  bool is_malicious_at(size_t row) const {
    return (changes() ? row_labels[row] : label) != kBenignLabel;
  }
  LabelledRun slice(size_t begin, size_t end) const;
};

struct Dataset {
  std::vector<LabelledRun> runs;
  std::vector<std::string> behaviours;

  bool labels_change() const;
  /// The benign runs, and the benign stretches of the others. Throws if there are none.
  Dataset benign_part() const;
  /// About that many runs of each class, drawn at random; all, if there are no more.
  Dataset sample(size_t most_per_class) const;
};

enum class Unlabelled : uint8_t { kAreRefused, kAreBenign };

/// Reads the recordings' labels. Errors name `source`.
/// `benign_labels` add to "benign", "0", "normal" and "No Malware".
Dataset make_dataset(const std::vector<Recording>& recordings, std::string_view source,
                     const std::vector<std::string>& benign_labels = {},
                     Unlabelled unlabelled = Unlabelled::kAreRefused);

void require_both_classes(const Dataset& dataset, std::string_view source);

}  // namespace telltale
