#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace telltale {

/// Users' text made safe for a terminal: control characters, direction overrides and bytes that
/// are not UTF-8 become `\xNN`.
std::string printable(std::string_view text);

/// Three or four significant digits, for people: "0.0312", "17.5", "1.23 M"; "-" if missing.
std::string short_number(double value);

/// "1 run", "2 runs".
std::string counted(size_t count, std::string_view noun);

/// Aligned columns for people. Every cell goes through `printable`.
class TextTable {
 public:
  /// A heading that starts with '>' aligns its column to the right.
  explicit TextTable(const std::vector<std::string>& headings);

  void add(const std::vector<std::string>& cells);
  std::string str(std::string_view indent = "") const;

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace telltale
