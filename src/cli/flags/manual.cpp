#include "cli/flags/flags.h"
#include "cli/manual/completion.h"

namespace telltale {
namespace {

std::vector<std::string> sorted_names(const std::set<CLI::Option*>& options) {
  std::vector<std::string> names;
  names.reserve(options.size());
  for (const CLI::Option* option : options) names.push_back(option->get_name());
  std::ranges::sort(names);
  return names;
}

manual::Flag::Takes value_kind(const CLI::Option& option) {
  using enum manual::Flag::Takes;
  if (option.get_items_expected_max() == 0) return kNothing;
  const std::string type = option.get_type_name();
  if (type == "DIR") return kFolder;
  const bool is_path =
      type.empty() || type.starts_with("FILE") || type == "MODEL" || type == "PATH";
  return is_path ? kFile : kText;
}

manual::Flag flag_of(const CLI::Option& option) {
  manual::Flag flag{.help = option.get_description(),
                    .group = option.get_group(),
                    .takes = value_kind(option),
                    .is_required = option.get_required(),
                    .repeats = option.get_items_expected_max() > 1,
                    .needs = sorted_names(option.get_needs()),
                    .excludes = sorted_names(option.get_excludes())};
  for (const std::string& name : option.get_snames()) flag.spellings.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flag.spellings.push_back("--" + name);
  if (flag.takes != manual::Flag::Takes::kNothing)
    flag.value_name = flag.spellings.empty() ? option.get_name() : option.get_type_name();
  if (flag.takes == manual::Flag::Takes::kText) flag.choices = manual::choices_in(flag.help);
  return flag;
}

}  // namespace

void manual_flags(CLI::App& command, Arguments& to) {
  command.remove_option(command.get_option("--json"));
  CLI::Option* page =
      command.add_option("COMMAND", to.target, "Whose page to print; by default the overview");
  command.add_option("-o,--output", to.output, "Write every page into this folder instead")
      ->excludes(page->type_name("NAME"))
      ->type_name("DIR");
}

void completion_flags(CLI::App& command, Arguments& to) {
  command.remove_option(command.get_option("--json"));
  command
      .add_option("SHELL", to.target, "The shell, and where it looks:" + choices(manual::shells()))
      ->required()
      ->type_name("NAME");
}

manual::Page outline_of(CLI::App& command) {
  manual::Page page{command.get_name(), command.get_description(), command.get_group(),
                    command.get_footer()};
  page.runs_command = command.get_option_no_throw("--pid") != nullptr;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;  // Hidden from the help too.
    (option->nonpositional() ? page.flags : page.positionals).push_back(flag_of(*option));
  }
  for (CLI::App* below :
       command.get_subcommands([](CLI::App* app) { return !app->get_group().empty(); }))
    page.commands.push_back(outline_of(*below));
  return page;
}

}  // namespace telltale
