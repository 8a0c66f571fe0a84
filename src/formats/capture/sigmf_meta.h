#pragma once

#include <string>
#include <vector>

#include "formats/capture/sample_type.h"
#include "formats/input/input.h"

namespace telltale::formats {

/// What a .sigmf-meta file says of its samples.
struct SigmfMeta {
  /// Bytes that are not samples, before the sample of that number.
  struct Header {
    uint64_t sample = 0;
    uint64_t bytes = 0;
  };

  CaptureInfo info;
  SampleType type;
  std::string dataset;  ///< The file of samples, if it is not named as the metadata is.
  std::vector<Header> headers;
  uint64_t trailing_bytes = 0;
  uint64_t least_samples = 0;  ///< Where the last annotation starts.
};

/// `sample_rate_hz`, unless missing, overrides the file's.
SigmfMeta read_sigmf_meta(Input input, double sample_rate_hz);

/// The metadata of a capture with one channel.
std::string sigmf_meta_text(const CaptureInfo& info, const std::string& description);

}  // namespace telltale::formats
