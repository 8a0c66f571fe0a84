#pragma once

#include <memory>
#include <string>
#include <vector>

#include "recording/capture.h"

namespace telltale {

struct CaptureOptions {
  std::string format;                ///< Empty: by the file's name.
  double sample_rate_hz = kMissing;  ///< For files that give none, or the wrong one.
  size_t channel = 0;
};

/// Opens a file, or "-" for standard input. Throws if nothing gives the sample rate.
std::unique_ptr<Capture> open_capture(const std::string& path, const CaptureOptions& options);

/// Whether the options or the file's name say that it is a capture. With `expected`, so does a
/// column of numbers, which could otherwise be a table.
bool is_capture(const std::string& path, const CaptureOptions& options, bool expected);

/// The usual values of `CaptureOptions::format`; SigMF's names of types are taken too.
std::vector<std::string> capture_format_names();

}  // namespace telltale
