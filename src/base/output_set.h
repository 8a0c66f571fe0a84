#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "base/output_file.h"

namespace telltale {

/// Files that belong together, and so replace an older set all at once. A failure leaves the older
/// set as it was, and no new file or folder.
///
/// No call swaps several files. So the older ones first step aside, as NAME.old-XXXXXXXX, and only
/// then do the new ones take their names. A SIGKILL in that moment leaves part of one set, and
/// never a mix of both.
class OutputSet {
 public:
  OutputSet() = default;
  ~OutputSet();
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;

  /// Makes the folders that it needs. Any thread may call it. A file that lists the others should
  /// come last: it is then there only when all are.
  void add(const std::filesystem::path& path, std::string_view bytes);
  void commit();

 private:
  void make_folder(const std::filesystem::path& folder);

  std::mutex mutex_;
  std::vector<std::unique_ptr<OutputFile>> files_;
  std::vector<std::filesystem::path> new_folders_;  ///< Outermost first.
};

}  // namespace telltale
