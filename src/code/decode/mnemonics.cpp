#include "code/decode/mnemonics.h"

#include <algorithm>

namespace telltale::code {
namespace {

bool matches(std::string_view mnemonic, std::string_view pattern) {
  if (pattern.starts_with('*')) return mnemonic.ends_with(pattern.substr(1));
  if (pattern.ends_with('*')) return mnemonic.starts_with(pattern.substr(0, pattern.size() - 1));
  return mnemonic == pattern;
}

}  // namespace

bool matches_any(std::string_view mnemonic, std::string_view patterns) {
  while (!patterns.empty()) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    if (matches(mnemonic, pattern)) return true;
    patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
  }
  return false;
}

Op classify(std::string_view mnemonic, std::span<const MnemonicRule> rules) {
  for (const MnemonicRule& rule : rules) {
    if (matches_any(mnemonic, rule.patterns)) return rule.op;
  }
  return Op::kOther;
}

}  // namespace telltale::code
