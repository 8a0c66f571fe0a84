#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace telltale::testing {

/// A path in the project's own tree.
std::filesystem::path source_path(std::string_view relative);

/// A path in the folder of outside data: $TELLTALE_SHARED, by default `shared` beside the project.
std::filesystem::path shared_path(std::string_view relative);

#define SKIP_WITHOUT_SHARED()                                                \
  if (!std::filesystem::exists(::telltale::testing::shared_path("formats"))) \
  GTEST_SKIP() << "no outside data: set TELLTALE_SHARED"

/// A fresh folder, removed with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(std::string_view name) const { return root_ / name; }
  /// Creates the file and its folders, and returns its path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path root_;
};

}  // namespace telltale::testing
