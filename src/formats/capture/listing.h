#pragma once

#include <string>
#include <vector>

#include "formats/capture/capture.h"
#include "formats/read.h"

namespace telltale {

/// The capture at `path`, or those that a manifest or folder lists, unopened. None if the path
/// holds other recordings. For `expected`, see `is_capture`.
std::vector<MonitoredRun> list_captures(const std::string& path, const ReadOptions& reading,
                                        CaptureOptions options, bool expected);

/// Whether that list would have any. It looks no further than the first.
bool holds_captures(const std::string& path, const ReadOptions& reading, CaptureOptions options);

}  // namespace telltale
