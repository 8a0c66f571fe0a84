#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "base/descriptor.h"

namespace telltale {

/// A file that takes its name only when it is whole, so that a failure or a kill never damages
/// what was there. Until then it has no name, and so cannot be left behind; on a file system that
/// lacks such files, it has a hidden one. A device or pipe, such as /dev/stdout, is written in
/// place.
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
  /// For a file whose start is of use without the rest: until `commit` it is PATH.partial, or
  /// PATH.partial-2 and so on if that is taken, and it stays so after a failure.
  void keep_if_partial();
  /// Puts the file under its name. Later writes add to it there.
  void commit();

 private:
  friend class OutputSet;

  void open_draft(mode_t mode);
  void sync();
  /// Gives the draft this name in place of any that it has. False if the name is taken.
  bool try_name(const std::string& name);
  void give_hidden_name();

  std::string path_;
  std::string draft_path_;  ///< Empty while it has no name.
  bool is_draft_ = false;   ///< Neither committed nor written in place.
  bool keeps_draft_ = false;
  Descriptor file_;
};

/// Whole or not at all.
void write_file(const std::string& path, std::string_view bytes, mode_t mode = 0666);

}  // namespace telltale
