#include "cli/manual/completion.h"

#include <fmt/format.h>

#include <array>

#include "base/names.h"

namespace telltale::manual {
namespace {

using enum Flag::Takes;

/// The first line of a help text, without what leads on to the next.
std::string_view gist(std::string_view help) {
  help = help.substr(0, help.find('\n'));
  return help.substr(0, help.find_last_not_of(":;,") + 1);
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

std::string spaced(const std::vector<std::string>& words) {
  return fmt::format("{}", fmt::join(words, " "));
}

std::string all_spellings(const Page& page) {
  std::vector<std::string> words;
  words.reserve(page.flags.size());
  for (const Flag& flag : page.flags) words.push_back(spaced(flag.spellings));
  return spaced(words);
}

/// The arguments of `compgen` that offer the flag's values.
std::string bash_values(const Flag& flag) {
  if (flag.takes == kFile) return "-f";
  return flag.takes == kFolder ? "-d" : fmt::format("-W '{}'", spaced(flag.choices));
}

std::string bash_case(const Page& command) {
  std::string out =
      fmt::format("    {})\n      flags='{}'\n", command.name, all_spellings(command));
  if (!command.positionals.empty())
    out += fmt::format("      offer=({})\n", bash_values(command.positionals[0]));
  out += "      case $previous in\n";
  for (const Flag& flag : command.flags) {
    if (flag.takes == kNothing) continue;
    out += fmt::format("        {}) offer=({}) ;;\n", fmt::join(flag.spellings, " | "),
                       bash_values(flag));
  }
  return out + "      esac\n      ;;\n";
}

std::string bash_script(const Page& program) {
  std::string cases;
  for (const Page& command : program.commands) cases += bash_case(command);
  return fmt::format(R"sh(# bash completion for {0}
_{0}() {{
  local current=$2 previous=$3 flags= offer=() i
  for ((i = 2; i < COMP_CWORD; i++)); do
    [[ ${{COMP_WORDS[i]}} == -- ]] || continue
    if declare -F _command_offset >/dev/null; then
      _command_offset $((i + 1))
      return
    fi
    ((i + 1 == COMP_CWORD)) && offer=(-c) || offer=(-f)
    break
  done
  # Bash makes three words of --flag=value.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $current == = ]] && current=
  if ((COMP_CWORD == 1)); then
    flags='{1}'
    offer=(-W '{2}')
  elif ((i == COMP_CWORD)); then
    case ${{COMP_WORDS[1]}} in
{3}    esac
  fi
  if [[ -n $flags && ($current == -* || ${{#offer[@]}} == 0) ]]; then
    offer=(-W "$flags")
  fi
  [[ ${{offer[0]-}} == -[fd] ]] && compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen "${{offer[@]}}" -- "$current")
}}
complete -F _{0} {0}
)sh",
                     program.name, all_spellings(program), spaced(names_in(program.commands)),
                     cases);
}

std::string zsh_quoted(std::string_view text) {
  std::string out = "'";
  for (const char c : text) out += c == '\'' ? "'\\''" : std::string(1, c);
  return out + '\'';
}

std::string zsh_values(const Flag& flag) {
  if (flag.takes == kNothing) return "";
  const std::string action = flag.takes == kFile     ? "_files"
                             : flag.takes == kFolder ? "_files -/"
                             : flag.choices.empty()  ? " "
                                                     : '(' + spaced(flag.choices) + ')';
  return fmt::format(":{}:{}", with_backslashes(flag.value_name, ":"), action);
}

/// The arguments of `_arguments`, a line each.
std::string zsh_specs(const Page& page) {
  std::vector<std::string> specs;
  for (const Flag& flag : page.flags) {
    for (const std::string& spelling : flag.spellings) {
      const char* joint = flag.takes == kNothing ? "" : spelling.starts_with("--") ? "=" : "+";
      specs.push_back(fmt::format("{}{}{}[{}]{}", flag.repeats ? "*" : "", spelling, joint,
                                  with_backslashes(gist(flag.help), "[]:\\"), zsh_values(flag)));
    }
  }
  for (const Flag& flag : page.positionals)
    specs.push_back((flag.repeats ? "*" : "") + zsh_values(flag));
  std::string out;
  for (const std::string& spec : specs) out += " \\\n        " + zsh_quoted(spec);
  return out;
}

std::string zsh_script(const Page& program) {
  std::string commands;
  std::string cases;
  for (const Page& command : program.commands) {
    commands += "    " + zsh_quoted(command.name + ':' + command.summary) + '\n';
    cases +=
        fmt::format("    {})\n      _arguments -s{}\n      ;;\n", command.name, zsh_specs(command));
  }
  return fmt::format(R"sh(#compdef {0}
_{0}() {{
  local -a described=(
{1}  )
  if ((CURRENT == 2)); then
    [[ $PREFIX == -* ]] || {{ _describe command described; return; }}
    _arguments{2}
    return
  fi
  local dashes=${{words[(i)--]}}
  if ((dashes < CURRENT)); then
    shift $dashes words
    ((CURRENT -= dashes))
    _normal
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{3}  esac
}}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _{0} "$@"
else
  compdef _{0} {0}
fi
)sh",
                     program.name, commands, zsh_specs(program), cases);
}

std::string fish_quoted(std::string_view text) {
  return '\'' + with_backslashes(text, "'\\") + '\'';
}

std::string fish_values(const Flag& flag) {
  if (flag.takes == kFile) return " -F";
  if (flag.takes == kFolder) return " -f -a '(__fish_complete_directories)'";
  return flag.choices.empty() ? " -f" : " -f -a " + fish_quoted(spaced(flag.choices));
}

/// `start` begins each line.
std::string fish_flags(const std::string& start, const Page& page) {
  std::string out;
  for (const Flag& flag : page.flags) {
    out += start;
    for (const std::string& spelling : flag.spellings)
      out += spelling.starts_with("--") ? " -l " + spelling.substr(2) : " -s " + spelling.substr(1);
    if (flag.takes != kNothing) out += " -r" + fish_values(flag);
    out += " -d " + fish_quoted(gist(flag.help)) + '\n';
  }
  return out + start + (page.positionals.empty() ? " -f" : fish_values(page.positionals[0])) + '\n';
}

std::string fish_script(const Page& program) {
  std::string out = fmt::format(R"sh(# fish completion for {0}
function __{0}_in --argument-names name
    set -l words (commandline -opc)
    test "$words[2]" = "$name"; and not contains -- -- $words
end
function __{0}_target
    set -l words (commandline -opc)
    set -l dashes (contains -i -- -- $words); or return
    set -e words[1..$dashes]
    complete -C (string join ' ' -- (string escape -- $words) (commandline -ct) | string collect -a)
end
complete -c {0} -n 'contains -- -- (commandline -opc)' -f -a '(__{0}_target)'
)sh",
                                program.name);
  const auto start = [&](std::string_view command) {
    return fmt::format("complete -c {0} -n '__{0}_in \"{1}\"'", program.name, command);
  };
  out += fish_flags(start(""), program);
  for (const Page& command : program.commands) {
    out += fmt::format("{} -a {} -d {}\n", start(""), command.name, fish_quoted(command.summary));
    out += fish_flags(start(command.name), command);
  }
  return out;
}

constexpr std::array kShells{
    Shell{"bash", "bash-completion/completions/telltale in ~/.local/share", bash_script},
    Shell{"zsh", "_telltale in a folder of $fpath", zsh_script},
    Shell{"fish", "fish/completions/telltale.fish in ~/.config", fish_script},
};

}  // namespace

std::span<const Shell> shells() { return kShells; }

}  // namespace telltale::manual
