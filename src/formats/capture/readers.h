#pragma once

#include <memory>
#include <string>

#include "formats/capture/capture.h"
#include "formats/input/input.h"

// The reader of each format. They leave a sample rate that the file does not give missing.
namespace telltale::formats {

/// Takes either file of a pair, or an archive.
std::unique_ptr<Capture> open_sigmf(const std::string& path, const CaptureOptions& options);
std::unique_ptr<Capture> open_wav(const std::string& path, const CaptureOptions& options);
std::unique_ptr<Capture> open_text(const std::string& path, const CaptureOptions& options);

/// Whether the file, unpacked if need be, starts with lines of one number each.
bool holds_one_column(const std::string& path);

}  // namespace telltale::formats
