#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "base/descriptor.h"

namespace telltale {

/// A file that takes its name only when it is whole, so that a failure or a kill never damages
/// what was there. A device or pipe, such as /dev/stdout, is written in place.
class OutputFile {
 public:
  /// Throws now, before some long work, if the file could not be made afterwards.
  static void check(const std::string& path);

  /// The umask applies to `mode`.
  explicit OutputFile(std::string path, mode_t mode = 0666);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  /// Puts the file under its name. Later writes add to it there.
  void commit();

 private:
  std::string path_;
  std::string draft_path_;  ///< Empty once committed, or if written in place.
  Descriptor file_;
};

}  // namespace telltale
