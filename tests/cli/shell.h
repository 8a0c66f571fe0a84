#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "support/files.h"

namespace telltale::testing {

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;

  std::vector<nlohmann::json> lines() const {
    std::vector<nlohmann::json> parsed;
    std::istringstream stream(out);
    for (std::string line; std::getline(stream, line);)
      parsed.push_back(nlohmann::json::parse(line));
    return parsed;
  }
  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs shell commands in a fresh folder, with `telltale` and the stand-ins on the path.
class Shell : public ::testing::Test {
 protected:
  Outcome sh(const std::string& script) {
    const std::string folder = std::filesystem::path(TELLTALE_COMMAND).parent_path();
    const std::string command = "cd '" + scratch.path("") + "' && PATH='" + folder +
                                "':'" TELLTALE_STANDINS "':$PATH && shared='" +
                                shared_path("").string() + "' && (\n" + script + "\n) >.out 2>.err";
    const int status = std::system(command.c_str());
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }

  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(scratch.path(name)).rdbuf();
    return text.str();
  }

  Scratch scratch;
};

}  // namespace telltale::testing
