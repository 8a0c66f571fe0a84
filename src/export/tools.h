#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "export/job.h"

// The outside programs that compile, simulate and synthesize an export.
namespace telltale::exporting {

struct Tool {
  std::string program;
  std::string package;  ///< Debian's.

  bool is_installed() const;
  /// Throws unless it is, and names the package.
  void require() const;
};

/// A private folder that holds some files for as long as it lives.
class Workshop {
 public:
  explicit Workshop(std::span<const File> files);
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  std::string read(const std::string& name) const;

  /// Runs a program there, and returns all that it printed. Throws, with the end of that, if the
  /// program is missing or fails. One whose name starts with "./" is of the folder.
  std::string run(const Tool& tool, std::vector<std::string> arguments) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace telltale::exporting
