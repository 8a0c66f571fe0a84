#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The command line as plain data. Manual pages and completion scripts are printed from it, so they
// cannot drift from what the command parses.
namespace telltale::manual {

/// A flag, or a positional argument.
struct Flag {
  enum class Takes : uint8_t { kNothing, kText, kFile, kFolder };

  std::vector<std::string> spellings;  ///< "-m", "--model"; none if it is positional.
  std::string value_name;              ///< "MODEL"
  std::string help;
  std::string group;
  Takes takes = Takes::kNothing;
  std::vector<std::string> choices;
  bool is_required = false;
  bool repeats = false;
  std::vector<std::string> needs;
  std::vector<std::string> excludes;
};

/// A command, or the program with its commands.
struct Page {
  std::string name;
  std::string summary;
  std::string group;
  std::string footer;
  std::vector<Flag> flags;
  std::vector<Flag> positionals;
  bool runs_command = false;  ///< It takes `-- COMMAND`.
  std::vector<Page> commands;
};

/// The values that a flag's help offers, as a table, as "name: ..." lines or as a list.
std::vector<std::string> choices_in(const std::string& help);

}  // namespace telltale::manual
