#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "export/bundle.h"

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

/// As much of the end of a tool's output as a message can hold.
std::string_view end_of_output(std::string_view printed);

/// What `--verify` throws.
Error difference_from_reference(std::string_view how);

/// Throws unless an export's test printed "PASS" and that number of vectors.
void require_pass(std::string_view printed, size_t vectors);

}  // namespace telltale::exporting
