#include "report/text_table.h"

#include <fmt/format.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>

namespace telltale {
namespace {

bool steers_terminal(UChar32 c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 c = 0;  // Negative for a malformed sequence.
    U8_NEXT(bytes, next, text.size(), c);
    if (steers_terminal(c)) {
      for (size_t i = start; i < next; ++i) result += fmt::format("\\x{:02x}", bytes[i]);
    } else {
      result += text.substr(start, next - start);
    }
  }
  return result;
}

std::string short_number(double value) {
  if (std::isnan(value)) return "-";
  for (const auto& [scale, suffix] : {std::pair{1e12, "T"}, {1e9, "G"}, {1e6, "M"}}) {
    if (std::abs(value) >= scale * 0.9995) return fmt::format("{:.3g} {}", value / scale, suffix);
  }
  return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

TextTable::TextTable(const std::vector<std::string>& headings) {
  std::vector<std::string> names;
  for (const std::string& heading : headings) {
    right_aligned_.push_back(heading.starts_with('>'));
    names.push_back(heading.substr(right_aligned_.back() ? 1 : 0));
  }
  add(names);
}

void TextTable::add(const std::vector<std::string>& cells) {
  auto& row = rows_.emplace_back();
  for (const std::string& cell : cells) row.push_back(printable(cell));
  row.resize(right_aligned_.size());
}

std::string TextTable::str(std::string_view indent) const {
  std::vector<size_t> widths(right_aligned_.size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string result;
  for (const auto& row : rows_) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += (right_aligned_[i] ? padding + row[i] : row[i] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    result += line + '\n';
  }
  return result;
}

}  // namespace telltale
