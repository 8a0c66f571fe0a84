#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace telltale {

/// The flags of the commands that run for long. They overrule the settings file.
struct ServiceArguments {
  std::string config;
  bool check = false;
  std::vector<std::string> outputs;  ///< FORMAT[:PLACE]
  std::string metrics;
  std::string keep;
  bool has_view = true;
  double speed = HUGE_VAL;

  std::vector<std::string> servers;
  std::string group;
  std::string host;
  std::string state;
  double piece_s = 10;
  bool builtin = false;
  bool drain = false;
  std::string name = "collector";
};

}  // namespace telltale
