#include "cli/manual/man_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/text.h"

namespace telltale::manual {
namespace {

/// Text that shows as it is written, so that flags and examples can be copied.
std::string roff(std::string_view text) {
  std::string out = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\':
        out += "\\e";
        break;
      case '-':
        out += "\\-";
        break;
      case '\'':
        out += "\\(aq";
        break;
      case '`':
        out += "\\(ga";
        break;
      case '~':
        out += "\\(ti";
        break;
      case '^':
        out += "\\(ha";
        break;
      default:
        out += c;
    }
  }
  return out;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + roff(text) + "\\fR"; }

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string bold_list(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), bold);
  return fmt::format("{}", fmt::join(words, ", "));
}

/// Indented lines are a table of choices, each a name and its meaning.
std::string help_text(const std::string& help) {
  std::string out;
  bool in_table = false;
  for (const std::string& line : lines_of(help)) {
    const bool is_row = line.starts_with("  ");
    if (is_row != in_table) out += is_row ? ".RS\n" : ".RE\n.IP\n";
    if (is_row) {
      const std::string_view row = trim(line);
      const size_t gap = std::min(row.find(' '), row.size());
      out += fmt::format(".TP 18\n{}\n{}\n", bold(row.substr(0, gap)), roff(trim(row.substr(gap))));
    } else {
      const bool starts_item = line.find(": ") != std::string::npos;
      out += (starts_item && !in_table && !out.empty() ? ".br\n" : "") + roff(line) + '\n';
    }
    in_table = is_row;
  }
  return out + (in_table ? ".RE\n" : "");
}

std::string value_text(const Flag& flag) {
  return italic(flag.value_name) + (flag.repeats ? "..." : "");
}

std::string flag_entry(const Flag& flag) {
  std::string head = bold_list(flag.spellings);
  if (flag.takes != Flag::Takes::kNothing) head += (head.empty() ? "" : " ") + value_text(flag);
  std::vector<std::string> rules;
  if (flag.is_required) rules.emplace_back("required");
  if (!flag.needs.empty()) rules.push_back("needs " + bold_list(flag.needs));
  if (!flag.excludes.empty()) rules.push_back("not with " + bold_list(flag.excludes));
  if (!rules.empty()) head += fmt::format(" ({})", fmt::join(rules, "; "));
  return fmt::format(".TP\n{}\n{}", head, help_text(flag.help));
}

/// The entries of each group together, under the group's name if it is not `usual`.
template <typename Item, typename Print>
std::string by_group(const std::vector<Item>& items, std::string_view usual, Print entry) {
  std::vector<std::string_view> groups{usual};
  for (const Item& item : items) {
    if (std::ranges::count(groups, item.group) == 0) groups.push_back(item.group);
  }
  std::string out;
  for (const std::string_view group : groups) {
    if (group != usual) out += fmt::format(".SS \"{}\"\n", roff(group));
    for (const Item& item : items) out += item.group == group ? entry(item) : "";
  }
  return out;
}

std::string options_section(const Page& page) {
  std::string out = ".SH OPTIONS\n";
  for (const Flag& positional : page.positionals) out += flag_entry(positional);
  return out + by_group(page.flags, "Options", flag_entry);
}

/// A footer is the line "Examples:", indented commands, and perhaps some prose.
std::string examples_section(const std::string& footer) {
  std::string commands;
  std::string prose;
  for (const std::string& line : lines_of(footer)) {
    if (line.empty() || line == "Examples:") continue;
    if (line.starts_with("  ")) {
      commands += roff(line.substr(2)) + '\n';
    } else {
      prose += roff(line) + '\n';
    }
  }
  const char* heading = prose.starts_with("Exits") ? ".SH \"EXIT STATUS\"\n" : ".SH NOTES\n";
  return (prose.empty() ? "" : heading + prose) + ".SH EXAMPLES\n.EX\n" + commands + ".EE\n";
}

std::string title(const std::string& name, std::string summary) {
  std::string capitals = name;
  std::ranges::transform(name, capitals.begin(), [](unsigned char c) { return std::toupper(c); });
  if (summary.ends_with('.')) summary.pop_back();
  return fmt::format(".TH {} 1 \"\" \"Telltale " TELLTALE_VERSION
                     "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n",
                     roff(capitals), roff(name), roff(summary));
}

}  // namespace

std::string overview_page(const Page& program) {
  const auto entry = [&](const Page& command) {
    return fmt::format(".TP\n{}(1)\n{}\n", bold(program.name + '-' + command.name),
                       roff(command.summary));
  };
  return title(program.name, "detect malware and side-channel attacks from processor signals") +
         fmt::format("{} {} [{}]\n", bold(program.name), italic("COMMAND"), italic("OPTIONS")) +
         fmt::format(".SH DESCRIPTION\n{}\n{}\n", roff(program.summary), roff(program.footer)) +
         ".SH COMMANDS\n" + by_group(program.commands, "Commands", entry) +
         options_section(program) +
         ".SH \"EXIT STATUS\"\n0 on success and 2 on error. The commands that give a verdict exit "
         "1 "
         "for malicious\nand 3 for unknown.\n"
         ".SH \"SEE ALSO\"\n\\fBperf\\fR(1), \\fBperf_event_open\\fR(2), and the manual that is "
         "installed in \\fIshare/doc/telltale\\fR.\n";
}

std::string command_page(const Page& program, const Page& command) {
  std::string usage = bold(program.name + ' ' + command.name) + " [" + italic("OPTIONS") + ']';
  for (const Flag& flag : command.flags) {
    if (flag.is_required) usage += ' ' + bold(flag.spellings[0]) + ' ' + value_text(flag);
  }
  std::string synopsis = usage;
  for (const Flag& flag : command.positionals)
    synopsis += flag.is_required ? ' ' + value_text(flag) : " [" + value_text(flag) + ']';
  if (command.runs_command)
    synopsis += fmt::format("\n.br\n{} {} {}", usage, bold("--"), italic("COMMAND"));
  return title(program.name + '-' + command.name, command.summary) + synopsis + '\n' +
         options_section(command) + examples_section(command.footer) +
         fmt::format(".SH \"SEE ALSO\"\n{}(1)\n", bold(program.name));
}

}  // namespace telltale::manual
