#include "recording/signal_names.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"

namespace telltale {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Names names) {
  return std::ranges::find(names, word) != names.end();
}

/// The words of the last part, less digits and marks of direction: {"sys", "clk"} for
/// "top.i_sys_clk0".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const char c : lower_case(name.substr(name.find_last_of("./") + 1))) {
    if (c >= 'a' && c <= 'z') {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  std::erase_if(words, [](const std::string& word) {
    return is_among(word, {"", "i", "o", "in", "out", "io", "q", "reg"});
  });
  return words;
}

}  // namespace

int program_counter_rank(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words == std::vector<std::string>{"program", "counter"}) return 4;
  if (words.size() == 1 && is_among(words[0], {"pc", "rip", "eip", "nip"})) return 4;
  // On Arm, "ip" is a scratch register.
  if (words.size() == 1 && is_among(words[0], {"ip", "from"})) return 3;
  if (std::ranges::count(words, "pc") == 0) return 0;
  return std::ranges::count(words, "next") > 0 ? 1 : 2;
}

int clock_rank(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const auto is_clock = [](std::string_view word) {
    return word.ends_with("clk") || word == "clock";
  };
  const auto controls_one = [](std::string_view word) {
    return is_among(word, {"en", "ena", "enable", "sel", "gate", "locked", "valid", "req", "rst"});
  };
  if (std::ranges::none_of(words, is_clock) || std::ranges::any_of(words, controls_one)) return 0;
  if (words.size() == 1) return is_among(words[0], {"clk", "clock"}) ? 4 : 2;
  return is_among(words[0], {"sys", "cpu", "core", "main"}) ? 3 : 1;
}

bool names_elapsed_time(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  std::erase_if(words, [](const std::string& word) {
    return is_among(word, {"count", "counter", "cnt", "ctr", "csr", "sim", "stamp", "no", "number",
                           "s", "ms", "us", "ns", "ps", "lo", "hi"});
  });
  return words.size() == 1 &&
         is_among(words[0], {"time", "timestamp", "ts", "tsc", "uptime", "mtime", "tick", "ticks",
                             "cycle", "cycles", "mcycle", "mcycleh", "clk", "clock", "jiffies"});
}

bool names_a_register(std::string_view name) {
  const std::string lower = lower_case(name);
  const size_t digits = lower.find_first_of("0123456789");
  if (digits != std::string::npos) {
    return lower.find_first_not_of("0123456789", digits) == std::string::npos &&
           is_among(lower.substr(0, digits), {"r", "x", "w", "a", "s", "t", "reg", "r_", "reg_"});
  }
  const bool is_wider = lower.starts_with('e') || lower.starts_with('r');
  return is_among(lower, {"pc", "lr", "fp", "ra", "cpsr", "instr", "insn"}) ||
         is_among(lower.substr(is_wider ? 1 : 0),
                  {"ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip"});
}

}  // namespace telltale
