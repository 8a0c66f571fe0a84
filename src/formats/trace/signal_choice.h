#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"

namespace telltale::formats {

/// Whether a pattern with * and ? fits the whole name or its last parts, in any letter case:
/// "pc" and "cpu.*" both fit "top.cpu.pc".
bool fits_pattern(std::string_view pattern, const std::string& name);

/// For each name, whether `ReadOptions::signals` asks for it. Throws if a pattern fits none.
std::vector<bool> choose_signals(const ReadJob& job, std::span<const std::string> names);

/// Removes the "[31:0]" from the end of a name, and returns its width; else 0.
size_t take_bit_range(std::string_view& name);

}  // namespace telltale::formats
