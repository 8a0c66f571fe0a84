#pragma once

#include <string>

#include "base/output_file.h"
#include "formats/live/encoder.h"

namespace telltale {

/// Writes a recording to a private file.
///
/// A new file takes its name at once, so an interrupted recording reads up to the cut. One that
/// replaces another is PATH.partial until its `End`, so that the old one is never lost for a part.
class LiveWriter {
 public:
  LiveWriter(const std::string& path, const live::Header& header, const std::string& run,
             int64_t origin_ns = 0);

  void write(const live::Event& event);
  /// Hands what was written to the operating system.
  void flush() { file_.write(encoder_.take()); }

 private:
  bool replaces_;
  OutputFile file_;
  LiveEncoder encoder_;
};

}  // namespace telltale
