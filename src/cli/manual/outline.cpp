#include "cli/manual/outline.h"

#include <algorithm>
#include <regex>

namespace telltale::manual {
namespace {

/// The first group of each match.
std::vector<std::string> captures(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

}  // namespace

std::vector<std::string> choices_in(const std::string& help) {
  const std::string plain = '\n' + std::regex_replace(help, std::regex(R"(\s\([^)]*\))"), "");
  std::vector<std::string> names = captures(plain, R"(\n  (\S+) )");
  if (names.empty()) names = captures(plain, R"(\n([a-z-]+): )");
  if (names.empty()) {
    for (
        const std::string& list : captures(
            plain,
            R"((?:\n|: |Of |such as )((?:[a-z][\w-]*, )+(?:[\w-]+ )?(?:or |and )?[\w-]+)(?=[,;\n]|$))")) {
      std::ranges::move(captures(list, R"(\b(?!or |and )([a-z][\w-]*))"),
                        std::back_inserter(names));
    }
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace telltale::manual
