#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <string>

#include "base/names.h"
#include "cli/commands.h"
#include "cli/manual/outline.h"

// Each command's flags, bound to the `Arguments` that it will run with.
namespace telltale {

/// A check that stays out of the help text.
template <typename Number>
CLI::Validator between(Number least, Number most) {
  const auto check = [=](const std::string& word) {
    Number value{};
    if (CLI::detail::lexical_cast(word, value) && value >= least && value <= most)
      return std::string();
    return fmt::format("'{}' is not a {}number from {} to {}", word,
                       std::is_integral_v<Number> ? "whole " : "", least, most);
  };
  return {check, ""};
}

/// A transform that takes these names in any letter case, and refuses others as tables of names do.
inline CLI::Validator one_of(const std::string& flag, const std::vector<std::string>& names) {
  struct Choice {
    std::string name;
  };
  std::vector<Choice> table(names.size());
  for (size_t i = 0; i < names.size(); ++i) table[i].name = names[i];
  const auto translate = [=](std::string& word) {
    word = find_named(table, word, flag).name;
    return std::string();
  };
  return {translate, ""};
}

inline CLI::Validator is_count() { return between(0, 1'000'000'000); }

inline CLI::Validator is_seed() { return between<uint64_t>(0, UINT64_MAX); }

/// A line for each entry of a table of choices.
template <typename Table>
std::string choices(const Table& table) {
  std::string lines;
  for (const auto& entry : table) lines += fmt::format("\n  {:<16} {}", entry.name, entry.summary);
  return lines;
}

inline CLI::Option* add_model_flag(CLI::App& command, Arguments& to, const std::string& help) {
  return command.add_option("-m,--model", to.model, help)->type_name("MODEL");
}

inline void add_output_flag(CLI::App& command, Arguments& to, const std::string& what,
                            const std::string& help) {
  command.add_option("-o,--output", to.output, help)->required()->type_name(what);
}

/// Takes one word at a time, so that it cannot swallow a file's name.
template <typename Value>
CLI::Option* add_list(CLI::App& command, const std::string& flag, std::vector<Value>& values,
                      const std::string& help) {
  return command.add_option(flag, values, help)->delimiter(',')->allow_extra_args(false);
}

inline void add_report_flag(CLI::App& command, Arguments& to) {
  command.add_option("--report", to.report, "Also write a page that needs no network")
      ->type_name("FILE.html");
}

inline void add_reasons_flag(CLI::App& command, Arguments& to) {
  command.add_option("--reasons", to.reasons, "How many reasons to give (default 5)")
      ->check(is_count())
      ->type_name("N");
}

inline void add_integer_flag(CLI::App& command, Arguments& to) {
  command.add_flag("--integer", to.in_integers, "Score in integers, exactly as the exports do");
}

void add_target_flags(CLI::App& command, Arguments& to);
void add_counting_flags(CLI::App& command, Arguments& to);
void add_agent_flags(CLI::App& command, Arguments& to);
void add_reading_flags(CLI::App& command, Arguments& to);
void add_capture_flags(CLI::App& command, Arguments& to);
void add_graph_flags(CLI::App& command, Arguments& to, bool can_save);
void add_monitor_flags(CLI::App& command, Arguments& to);

void simulate_flags(CLI::App& command, Arguments& to);
void inspect_flags(CLI::App& command, Arguments& to);
void train_flags(CLI::App& command, Arguments& to);
void eval_flags(CLI::App& command, Arguments& to);
void compare_flags(CLI::App& command, Arguments& to);
void robustness_flags(CLI::App& command, Arguments& to);
void export_flags(CLI::App& command, Arguments& to);
void scan_flags(CLI::App& command, Arguments& to);
void explain_flags(CLI::App& command, Arguments& to);
void watch_flags(CLI::App& command, Arguments& to);
void record_flags(CLI::App& command, Arguments& to);
void deploy_flags(CLI::App& command, Arguments& to);
void send_flags(CLI::App& command, Arguments& to);
void work_flags(CLI::App& command, Arguments& to);
void collect_flags(CLI::App& command, Arguments& to);

void manual_flags(CLI::App& command, Arguments& to);
void completion_flags(CLI::App& command, Arguments& to);
manual::Page outline_of(CLI::App& command);

}  // namespace telltale
