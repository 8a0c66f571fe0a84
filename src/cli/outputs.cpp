#include "cli/outputs.h"

#include <filesystem>

#include "base/names.h"

namespace telltale {

void check_output(const std::string& path, const Arguments& arguments) {
  if (path.empty()) return;
  std::vector<std::string> inputs = arguments.files;
  inputs.push_back(arguments.model);
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (!std::filesystem::equivalent(input, path, absent)) continue;
    throw Error(input + ": the output would replace its own input", "give the output another name");
  }
  OutputFile::check(path);
}

std::string data_name(const Arguments& arguments) {
  std::vector<std::string> names;
  names.reserve(arguments.files.size());
  for (const std::filesystem::path path : arguments.files) {
    names.push_back(path.has_filename() ? path.filename() : path.parent_path().filename());
  }
  return some_of(names, 3);
}

}  // namespace telltale
