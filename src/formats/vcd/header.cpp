#include "formats/vcd/header.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "formats/input/limits.h"
#include "formats/input/numbers.h"
#include "formats/trace/signal_choice.h"
#include "formats/trace/time_unit.h"

namespace telltale::formats {
namespace {

/// Removes the "[3]" from the end of a name, and returns the 3.
std::optional<uint64_t> take_bit_index(std::string_view& name) {
  const size_t open = name.rfind('[');
  if (open == kNotFound || !name.ends_with(']')) return std::nullopt;
  const auto index = whole_number(name.substr(open + 1, name.size() - open - 2));
  if (index) name = name.substr(0, open);
  return index;
}

/// Netlist simulators declare each bit of a bus apart. Bit by bit, a pointer would show its base.
void join_bits(std::vector<VcdVariable>& variables) {
  std::map<std::string, std::map<uint64_t, size_t>> buses;
  for (size_t i = 0; i < variables.size(); ++i) {
    std::string_view name = variables[i].name;
    const auto bit = variables[i].width == 1 ? take_bit_index(name) : std::nullopt;
    if (bit) buses[std::string(name)].emplace(*bit, i);
  }
  for (const auto& [name, bits] : buses) {
    if (bits.size() < 2 || bits.rbegin()->first - bits.begin()->first >= bits.size()) continue;
    VcdVariable bus{name, variables[bits.begin()->second].depth, bits.size()};
    for (const auto& [bit, index] : bits) {
      bus.codes.push_back(variables[index].codes[0]);
      variables[index].width = 0;
    }
    variables[bits.begin()->second] = std::move(bus);
  }
  std::erase_if(variables, [](const VcdVariable& variable) { return variable.width == 0; });
}

class HeaderReader {
 public:
  HeaderReader(const ReadJob& job, VcdTokens& tokens) : job_(job), tokens_(tokens) {}

  VcdHeader read() {
    for (std::string command(next()); command != "$enddefinitions"; command = next()) {
      if (command == "$var") {
        read_variable();
      } else if (command == "$scope") {
        enter_scope();
      } else if (command == "$upscope") {
        leave_scope();
      } else if (command == "$timescale") {
        read_timescale();
      } else if (command.starts_with('$')) {
        if (command != "$end") tokens_.skip_command();
      } else if (has_commands_) {
        throw job_.input.error("expected a declaration, found " + in_quotes(command),
                               "values come after $enddefinitions $end");
      } else if (tokens_.at_line_end()) {
        job_.notes.skipped.add("lines above the header", job_.input);
      }
      has_commands_ |= command.starts_with('$');
    }
    join_bits(header_.variables);
    return std::move(header_);
  }

 private:
  std::string_view next() {
    const std::string_view token = tokens_.next();
    if (!token.empty()) return token;
    throw job_.input.error("the file ends before $enddefinitions", "it may be cut short");
  }

  /// Up to "$end", with a blank only between two words that need one.
  std::string rest_of_command() {
    std::string text;
    for (std::string_view token = next(); token != "$end"; token = next()) {
      if (is_one_of(token, {"$var", "$scope", "$upscope", "$enddefinitions"}) ||
          text.size() + token.size() > kMaxNameBytes) {
        throw job_.input.error(
            fmt::format("the declaration has no $end, or is longer than {} bytes", kMaxNameBytes));
      }
      if (!text.empty() && !token.starts_with('[')) text += ' ';
      text += token;
    }
    return text;
  }

  void enter_scope() {
    const std::string text = rest_of_command();
    std::string_view name = text;
    take_word(name);
    scope_starts_.push_back(scope_.size());
    if (!name.empty()) scope_ += std::string(trim(name)) + '.';
    if (scope_.size() > kMaxNameBytes) {
      throw job_.input.error(fmt::format("the scope's name is longer than {} bytes", kMaxNameBytes),
                             "an $upscope may be missing");
    }
  }

  void leave_scope() {
    rest_of_command();
    if (scope_starts_.empty()) return;
    scope_.resize(scope_starts_.back());
    scope_starts_.pop_back();
  }

  void read_timescale() {
    const std::string text = rest_of_command();
    std::string_view unit = text;
    const auto number =
        plain_number(take_while(unit, [](char c) { return is_digit(c) || c == '.'; }));
    header_.tick_s = number.value_or(kMissing) * seconds_in(trim(unit));
    if (!(header_.tick_s > 0)) {
      throw job_.input.error(in_quotes(text) + " is not a timescale", "write one like 10 ns");
    }
  }

  void read_variable() {
    const std::string type = lower_case(next());
    if (type == "port") {
      throw job_.input.error("this is an extended VCD, of ports and their strengths",
                             "write an ordinary one, with $dumpvars");
    }
    const std::optional<uint64_t> width = whole_number(next());
    if (!width) throw job_.input.error("expected $var TYPE WIDTH CODE NAME $end");
    const uint32_t code = header_.codes.add(next());
    const std::string reference = rest_of_command();
    std::string_view name = reference;
    take_bit_range(name);
    if (name.empty()) throw job_.input.error("the variable has no name");
    name_bytes_ += scope_.size() + name.size();
    if (++header_.declared > kMaxDeclaredSignals || name_bytes_ > kMaxTraceBytes / 4) {
      throw job_.input.error(
          fmt::format("there are more than {} variables, or {} MiB of their names",
                      kMaxDeclaredSignals, kMaxTraceBytes / 4 >> 20),
          "dump fewer scopes");
    }

    const bool is_real = contains(type, "real");
    if (is_one_of(name, {"_TRIGGER", "_WINDOW", "_GAP"})) {
      header_.is_from_ila = true;
      job_.notes.skipped.add("marks of the logic analyser, which are no evidence", job_.input);
    } else if (type == "string" || (*width == 0 && !is_real)) {
      job_.notes.skipped.add("variables that hold text or nothing", job_.input);
    } else {
      header_.variables.push_back({scope_ + std::string(name),
                                   scope_starts_.size(),
                                   is_real ? 64 : *width,
                                   is_real,
                                   {code}});
    }
  }

  const ReadJob& job_;
  VcdTokens& tokens_;
  VcdHeader header_;
  std::string scope_;
  std::vector<size_t> scope_starts_;
  size_t name_bytes_ = 0;
  bool has_commands_ = false;
};

}  // namespace

uint32_t VcdCodes::add(std::string_view code) {
  if (const uint32_t known = find(code); known != kNoIndex) return known;
  if (const size_t slot = slot_of(code); slot != kNotFound) {
    if (slot >= short_.size()) short_.resize(slot + 1, kNoIndex);
    short_[slot] = size_;
  } else {
    long_.emplace(code, size_);
  }
  return size_++;
}

VcdHeader read_vcd_header(const ReadJob& job, VcdTokens& tokens) {
  return HeaderReader(job, tokens).read();
}

}  // namespace telltale::formats
