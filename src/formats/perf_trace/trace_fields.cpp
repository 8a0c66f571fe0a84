#include "formats/perf_trace/trace_fields.h"

#include <charconv>

#include "base/text.h"
#include "formats/input/scan.h"
#include "recording/signal_names.h"

namespace telltale::formats {
namespace {

constexpr std::string_view kArrow = "=> ";

/// Where a line has two, as in "tr end  call", the later counts. "hw int" is an "int".
constexpr std::string_view kBranchKinds[] = {"jcc",     "jmp",    "call", "return", "syscall",
                                             "sysret",  "int",    "iret", "async",  "abrt",
                                             "vmentry", "vmexit", "strt", "end"};

std::optional<uint64_t> take_hex(std::string_view& text) {
  uint64_t value = 0;
  const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value, 16);
  if (failure != std::errc()) return std::nullopt;
  text.remove_prefix(stop - text.data());
  return value;
}

std::optional<uint64_t> take_hex_word(std::string_view& text) {
  std::string_view word = take_word(text);
  const std::optional<uint64_t> value = take_hex(word);
  return word.empty() ? value : std::nullopt;
}

/// `0xADDRESS(MODULE)/`
std::optional<FrameLine> take_stacked_address(std::string_view& text) {
  const std::optional<uint64_t> address = take(text, "0x") ? take_hex(text) : std::nullopt;
  if (!address) return std::nullopt;
  FrameLine frame{*address};
  if (take(text, '(')) {
    frame.module = take_bytes(text, text.find(")/"));
    if (frame.module == "[unknown]") frame.module = {};
    take(text, ')');
  }
  return take(text, '/') ? std::optional(frame) : std::nullopt;
}

void take_stack(std::string_view text, std::vector<StackedBranch>& branches) {
  while (true) {
    take_blanks(text);
    const std::optional<FrameLine> from = take_stacked_address(text);
    const std::optional<FrameLine> to = take_stacked_address(text);
    if (!from || !to || text.empty() || !contains("MP-", text.substr(0, 1))) return;
    StackedBranch& branch = branches.emplace_back(StackedBranch{*from, to->address});
    if (text[0] != '-') branch.mispredicted = text[0] == 'M';
    take_word(text);
  }
}

/// Older versions of perf print no "ABI:2" before a set.
void take_registers(std::string_view text, std::vector<SampledRegister>& registers) {
  size_t sets = 0;
  uint32_t width = 64;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    const std::string_view name = take_field(word, ':');
    if (name == "ABI") {
      ++sets;
      width = word == "1" ? 32 : 64;
      continue;
    }
    const std::optional<uint64_t> value = take(word, "0x") ? take_hex(word) : std::nullopt;
    if (!value || !word.empty() || (sets == 0 && !names_a_register(name))) return;
    if (sets == 0 || (sets == 1 && std::ranges::count(registers, name, &SampledRegister::name) > 0))
      ++sets;
    registers.push_back({name, *value, width, sets > 1});
    constexpr size_t kMostRegisters = 1024;
    if (registers.size() == kMostRegisters) return;
  }
}

size_t start_of_word(std::string_view line, size_t at) {
  while (at > 0 && !is_blank(line[at - 1])) --at;
  return at;
}

}  // namespace

std::optional<BranchLine> parse_branch(std::string_view text) {
  const size_t arrow = text.find(kArrow);
  if (arrow == kNotFound || (arrow > 0 && !is_blank(text[arrow - 1]))) return std::nullopt;
  BranchLine branch{.target = text.substr(arrow + kArrow.size())};
  std::string_view target = branch.target;
  const std::optional<uint64_t> to = take_hex_word(target);
  if (!to) return std::nullopt;
  branch.to = *to;

  const std::string_view source = text.substr(0, arrow);
  branch.from = find_frame(source);
  for (std::string_view rest = source; !trim(rest).empty();) {
    const std::string_view at_word = rest;
    const std::string_view word = take_word(rest);
    const auto* kind = std::ranges::find(kBranchKinds, word);
    if (kind != std::end(kBranchKinds)) {
      branch.kind = kind - kBranchKinds + 1;
    } else if (!is_one_of(word, {"tr", "hw", "tx"}) && !word.starts_with('(')) {
      if (!branch.from && contains(source, ")")) branch.from = parse_frame(at_word);
      // Anything else before the arrow is a tracepoint's text.
      if (!branch.from) return std::nullopt;
      break;
    }
  }
  return branch;
}

bool TraceTail::take_from(std::string_view& line) {
  registers.clear();
  branches.clear();
  size_t start = kNotFound;
  if (const size_t slash = line.find("/0x"); slash != kNotFound) {
    const size_t blank = line.rfind(" 0x", slash);
    const size_t first = blank == kNotFound ? 0 : blank + 1;
    take_stack(line.substr(first), branches);
    if (!branches.empty()) start = first;
  }
  if (const size_t colon = line.find(":0x"); colon != kNotFound) {
    const size_t first = start_of_word(line, std::min(colon, line.find("ABI:")));
    take_registers(line.substr(first), registers);
    if (!registers.empty()) start = std::min(start, first);
  }
  line = line.substr(0, start);
  return start != kNotFound;
}

std::optional<std::string_view> parse_decoder_error(std::string_view line) {
  take(line, ' ');
  if (!take(line, "instruction trace error")) return std::nullopt;
  const size_t colon = line.find(": ");
  return trim(colon == kNotFound ? line : line.substr(colon + 1));
}

bool is_trace_line(std::string_view line) {
  const std::optional<BranchLine> branch = parse_branch(line);
  // Unlike a pair of numbers in a log, perf's addresses are padded.
  return (branch && find_frame(line)) || parse_decoder_error(line) || TraceTail().take_from(line);
}

}  // namespace telltale::formats
