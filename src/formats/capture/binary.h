#pragma once

#include <limits>

#include "formats/capture/sample_type.h"
#include "formats/input/input.h"

namespace telltale::formats {

inline constexpr uint64_t kToTheEnd = std::numeric_limits<uint64_t>::max();

/// Samples in binary, perhaps in several stretches with other bytes between them.
class BinaryCapture : public Capture {
 public:
  /// Moves the input to the next stretch and returns its bytes, or `kToTheEnd`; nothing if there
  /// are no more.
  using NextStretch = std::function<std::optional<uint64_t>(Input&)>;

  /// Reads `channel`, counted from 0, of `info.channels` that take turns.
  BinaryCapture(Input input, CaptureInfo info, SampleType type, size_t channel,
                NextStretch next_stretch);

  size_t read(std::span<Iq> samples) override;
  const CaptureInfo& info() const override { return info_; }

  /// The file is cut short if it has fewer.
  void expect_samples(uint64_t count) { expected_ = count; }

 private:
  void finish(bool is_whole);

  Input input_;
  CaptureInfo info_;
  SampleType type_;
  size_t channel_;
  NextStretch next_stretch_;
  uint64_t left_in_stretch_ = 0;
  uint64_t count_ = 0;
  uint64_t expected_ = 0;
  bool at_end_ = false;
};

/// False if the input ends first.
bool skip_bytes(Input& input, uint64_t count);

}  // namespace telltale::formats
