#pragma once

#include <span>
#include <string_view>

#include "code/decode/instruction.h"

namespace telltale::code {

/// Mnemonics, separated by spaces. A `*` at the start or the end of one stands for any letters.
struct MnemonicRule {
  Op op;
  std::string_view patterns;
};

bool matches_any(std::string_view mnemonic, std::string_view patterns);

/// The class given by the first rule that matches, else `Op::kOther`.
Op classify(std::string_view mnemonic, std::span<const MnemonicRule> rules);

}  // namespace telltale::code
