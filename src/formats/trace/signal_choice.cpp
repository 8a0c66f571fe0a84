#include "formats/trace/signal_choice.h"

#include <fnmatch.h>

#include "formats/input/scan.h"

namespace telltale::formats {

bool fits_pattern(std::string_view pattern, const std::string& name) {
  if (pattern.ends_with(":0]")) take_bit_range(pattern);
  std::string glob;
  for (const char c : pattern) {
    if (c == '[' || c == '\\') glob += '\\';  // Brackets are part of names: "regs[3]".
    glob += c;
  }
  return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0 ||
         fnmatch(("*[./]" + glob).c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool is_chosen(const ReadOptions& options, const std::string& name) {
  const auto fits = [&](const std::string& pattern) { return fits_pattern(pattern, name); };
  return options.signals.empty() || std::ranges::any_of(options.signals, fits);
}

void check_patterns(const ReadJob& job, std::span<const std::string> names) {
  constexpr size_t kMostListed = 20;
  for (const std::string& pattern : job.options.signals) {
    const auto fits = [&](const std::string& name) { return fits_pattern(pattern, name); };
    if (std::ranges::any_of(names, fits)) continue;
    throw job.input.error("no signal fits " + in_quotes(pattern),
                          "the signals are " + some_of(names, kMostListed));
  }
}

size_t take_bit_range(std::string_view& name) {
  const size_t open = name.rfind('[');
  if (open == kNotFound || !name.ends_with(']')) return 0;
  std::string_view range = name.substr(open + 1);
  const auto take_index = [&](char end) -> std::optional<int64_t> {
    const int64_t sign = take(range, '-') ? -1 : 1;
    const std::optional<uint64_t> index = whole_number(trim(take_field(range, end)));
    if (!index || *index > UINT32_MAX) return std::nullopt;
    return sign * static_cast<int64_t>(*index);
  };
  const std::optional<int64_t> left = take_index(':');
  const std::optional<int64_t> right = take_index(']');
  if (!left || !right) return 0;
  name = trim(name.substr(0, open));
  return std::abs(*left - *right) + 1;
}

}  // namespace telltale::formats
