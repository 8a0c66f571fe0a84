#include "cli/manual/commands.h"

#include <filesystem>

#include "base/names.h"
#include "base/output_file.h"
#include "cli/console.h"
#include "cli/manual/completion.h"
#include "cli/manual/man_page.h"

namespace telltale {
namespace {

void write_pages(const manual::Page& program, const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure)
    throw Error(fmt::format("{}: cannot make the folder: {}", folder.string(), failure.message()));
  const auto write = [&](const std::string& name, const std::string& text) {
    write_file(folder / (name + ".1"), text);
  };
  write(program.name, manual::overview_page(program));
  for (const manual::Page& command : program.commands)
    write(program.name + '-' + command.name, manual::command_page(program, command));
}

}  // namespace

int run_manual(const Arguments& arguments) {
  const manual::Page program = outline_command_line();
  if (!arguments.output.empty()) {
    write_pages(program, arguments.output);
  } else if (arguments.target.empty()) {
    print_result(manual::overview_page(program));
  } else {
    print_result(
        manual::command_page(program, find_named(program.commands, arguments.target, "command")));
  }
  return kExitFine;
}

int run_completion(const Arguments& arguments) {
  manual::Page program = outline_command_line();
  for (manual::Page& command : program.commands) {
    if (command.name == "manual") command.positionals[0].choices = names_in(program.commands);
  }
  print_result(find_named(manual::shells(), arguments.target, "shell").script(program));
  return kExitFine;
}

}  // namespace telltale
