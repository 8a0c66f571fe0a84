#include "support/files.h"

#include <cstdlib>
#include <fstream>

#include "base/error.h"

namespace telltale::testing {

namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) { return fs::path(TELLTALE_SOURCE_DIR) / relative; }

fs::path shared_path(std::string_view relative) {
  const char* chosen = std::getenv("TELLTALE_SHARED");
  return source_path(chosen != nullptr ? chosen : "../shared") / relative;
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "telltale-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw system_failure(pattern, "cannot create");
  root_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
  const fs::path file = root_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace telltale::testing
