#include "formats/perf_script/script_line.h"

#include <charconv>

#include "base/text.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

/// The kernel's limit. A name may hold anything, but what ends beyond this is not part of it.
constexpr size_t kProgramBytes = 15;
/// No sample's time or event starts later in its line.
constexpr size_t kLeadBytes = 256;

// perf pads numbers to these widths, which tell them apart where their neighbours are left out.
constexpr size_t kPeriodWidth = 10;
constexpr size_t kAddressWidth = 16;

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns the last word, and leaves the blanks before it.
std::string_view take_last_word(std::string_view& text) {
  text = trim_end(text);
  size_t start = text.size();
  while (start > 0 && !is_blank(text[start - 1])) --start;
  const std::string_view word = text.substr(start);
  text.remove_suffix(word.size());
  return word;
}

template <typename Number>
std::optional<Number> number_of(std::string_view text, int base = 10) {
  Number value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value, base);
  if (failure != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<uint64_t> address_of(std::string_view word) { return number_of<uint64_t>(word, 16); }

std::optional<int64_t> time_ns_of(std::string_view word) {
  uint64_t time = 0;
  const size_t whole_digits = take_digits_into(word, time);
  if (whole_digits == 0 || whole_digits > 10 || !take(word, '.')) return std::nullopt;
  size_t decimals = take_digits_into(word, time);
  if (decimals == 0 || decimals > 9 || !word.empty()) return std::nullopt;
  for (; decimals < 9; ++decimals) time *= 10;
  if (time > INT64_MAX) return std::nullopt;
  return time;
}

/// Reads `PROGRAM PID/TID [CPU] MODE` from the right, as only the program is free in form.
void parse_lead(std::string_view lead, SampleLine& sample) {
  std::string_view before = lead;
  std::string_view word = take_last_word(before);
  const auto accept = [&] {
    lead = before;
    word = take_last_word(before);
  };
  if (is_one_of(word, {"K", "U", "H", "G", "g"}) && !trim_end(before).empty()) accept();
  if (word.starts_with('[') && word.ends_with(']')) {
    if (const auto cpu = number_of<int32_t>(word.substr(1, word.size() - 2))) {
      sample.cpu = *cpu;
      accept();
    }
  }
  const size_t slash = word.find('/');
  if (const auto tid = number_of<int32_t>(word.substr(slash + 1))) {
    const auto pid = slash == kNotFound ? -1 : number_of<int32_t>(word.substr(0, slash));
    if (pid) {
      sample.pid = *pid;
      sample.tid = *tid;
      lead = before;
    }
  }
  sample.program = trim_end(lead);
}

bool is_event_word(std::string_view word) {
  return word.size() > 1 && word.ends_with(':') && std::ranges::any_of(word, is_letter);
}

/// Reads `PERIOD EVENT: REST`.
void parse_tail(std::string_view tail, SampleLine& sample) {
  sample.rest = tail;
  std::string_view word = take_word(tail);
  if (const std::optional<uint64_t> period = whole_number(word)) {
    const std::string_view after_period = tail;
    word = take_word(tail);
    if (!is_event_word(word) && sample.rest.size() - after_period.size() > kAddressWidth) return;
    sample.period = period;
    sample.rest = after_period;
  }
  if (!is_event_word(word)) return;
  sample.event = word.substr(0, word.size() - 1);
  sample.rest = tail;
}

/// Tries `parse(lead, word, tail)` at each word that ends in a colon. The first success counts,
/// unless it lies within what a later one takes for the program's name.
template <typename Parse>
std::optional<SampleLine> parse_at_colon(std::string_view line, const Parse& parse) {
  take_blanks(line);
  std::optional<SampleLine> found;
  for (size_t colon = line.find(':'); colon < kLeadBytes; colon = line.find(':', colon + 1)) {
    if (colon + 1 < line.size() && !is_blank(line[colon + 1])) continue;
    std::string_view lead = line.substr(0, colon + 1);
    const std::string_view word = take_last_word(lead);
    std::optional<SampleLine> sample = parse(lead, word, line.substr(colon + 1));
    if (!sample) continue;
    if (found && sample->program.size() > kProgramBytes) break;
    if (colon >= kProgramBytes) return sample;
    found = sample;
  }
  return found;
}

/// Removes and returns `MODULE` of "... (MODULE)". Symbols and paths may hold parentheses too.
std::string_view take_module(std::string_view& text) {
  const size_t close = text.rfind(')');
  if (close == kNotFound) return {};
  size_t open = text.rfind('(', close);
  if (open == kNotFound) return {};
  const auto starts_path = [&](size_t at) { return text[at + 1] == '/' || text[at + 1] == '['; };
  if (!starts_path(open)) {
    const size_t path = text.rfind(" (/", close);
    if (path != kNotFound) open = path + 1;
  }
  const bool ends_line = close + 1 == text.size();
  if (open == 0 || text[open - 1] != ' ' || !(ends_line || starts_path(open))) return {};
  const std::string_view module = text.substr(open + 1, close - open - 1);
  text = text.substr(0, open);
  return module;
}

FrameLine frame_at(uint64_t address, std::string_view text) {
  FrameLine frame{address};
  text = trim_end(text);
  frame.module = take_module(text);
  frame.inlined = frame.module == "inlined";
  if (frame.inlined) frame.module = take_module(text = trim_end(text));
  text = trim(text);
  if (const size_t plus = text.rfind('+'); plus != kNotFound) {
    std::string_view digits = text.substr(plus);
    if (const auto offset = take(digits, "+0x") ? address_of(digits) : std::nullopt) {
      frame.symbol_offset = *offset;
      text = text.substr(0, plus);
    }
  }
  if (text != "[unknown]") frame.symbol = text;
  if (frame.module == "[unknown]") frame.module = {};
  return frame;
}

}  // namespace

std::optional<SampleLine> parse_timed_sample(std::string_view line) {
  return parse_at_colon(line, [](auto lead, auto word, auto tail) -> std::optional<SampleLine> {
    SampleLine sample{.time_ns = time_ns_of(word.substr(0, word.size() - 1))};
    if (!sample.time_ns) return std::nullopt;
    parse_lead(lead, sample);
    parse_tail(tail, sample);
    return sample;
  });
}

std::optional<SampleLine> parse_untimed_sample(std::string_view line) {
  return parse_at_colon(line, [&](auto lead, auto word, auto tail) -> std::optional<SampleLine> {
    if (!is_event_word(word)) return std::nullopt;
    SampleLine sample{.event = word.substr(0, word.size() - 1), .rest = tail};
    std::string_view before = lead;
    const std::string_view number = take_last_word(before);
    before = trim_end(before);
    const char* field = before.empty() ? line.data() : before.data() + before.size() + 1;
    if (number.data() + number.size() - field >= std::ptrdiff_t{kPeriodWidth}) {
      sample.period = whole_number(number);
    }
    parse_lead(sample.period ? before : lead, sample);
    return sample;
  });
}

std::optional<FrameLine> parse_frame(std::string_view line) {
  const std::optional<uint64_t> address = address_of(take_word(line));
  if (!address) return std::nullopt;
  return frame_at(*address, line);
}

std::optional<FrameLine> find_frame(std::string_view rest) {
  rest = rest.substr(0, rest.find(" => "));  // A branch's target follows.
  // A data address may come first, so the last of the padded numbers in a row is the code's.
  std::optional<uint64_t> address;
  std::string_view after_address;
  for (std::string_view unread = rest; !unread.empty();) {
    const size_t size = unread.size();
    const std::string_view word = take_word(unread);
    const auto padded = size - unread.size() > kAddressWidth ? address_of(word) : std::nullopt;
    if (padded) {
      address = padded;
      after_address = unread;
    } else if (address) {
      break;
    }
  }
  if (address) return frame_at(*address, after_address);
  // Other tools write this format without the padding, but do name the module.
  return contains(rest, " (/") || contains(rest, " ([") ? parse_frame(rest) : std::nullopt;
}

std::optional<SourceLine> parse_source(std::string_view line) {
  if (!line.starts_with("  ")) return std::nullopt;
  line = trim(line.substr(0, line.find(" (inlined)")));
  if (line.ends_with(']') && !contains(line, " ")) return SourceLine{};  // "MODULE[ADDRESS]"
  const size_t colon = line.rfind(':');
  const auto number = number_of<uint32_t>(line.substr(colon + 1));
  if (colon == kNotFound || !number) return std::nullopt;
  return *number == 0 ? SourceLine{} : SourceLine{line.substr(0, colon), *number};
}

}  // namespace telltale::formats
