#include "formats/vcd/vcd.h"

#include <fmt/core.h>

#include <bit>

#include "base/text.h"
#include "formats/input/numbers.h"
#include "formats/trace/wide_number.h"
#include "formats/vcd/sampler.h"

namespace telltale::formats {
namespace {

class ChangeReader {
 public:
  ChangeReader(const ReadJob& job, VcdTokens& tokens, const VcdCodes& codes, VcdSampler& sampler)
      : input_(job.input), tokens_(tokens), codes_(codes), sampler_(sampler) {}

  /// Returns a value for `Columns::cut_short`.
  std::string read() {
    try {
      for (std::string_view token = tokens_.next(); !token.empty(); token = tokens_.next()) {
        read_command(token);
      }
    } catch (const Error&) {
      if (!tokens_.ends_open()) throw;
      return input_.place() + ": the line is cut short";
    }
    return input_.cut_short();
  }

 private:
  void read_command(std::string_view token) {
    const char first = token[0];
    const std::string_view rest(token.data() + 1, token.size() - 1);
    switch (first) {
      case '#':
        return read_stamp(rest);
      case 'b':
      case 'B':
      case 'r':
      case 'R':
      case 's':
      case 'S':
        return read_vector(static_cast<char>(first | 0x20), rest);
      case '$':
        if (rest == "dumpoff") sampler_.pause();
        if (!rest.starts_with("dump") && rest != "end") tokens_.skip_command();
        return;
      default:
        return read_scalar(first, rest);
    }
  }

  void read_stamp(std::string_view text) {
    const std::optional<uint64_t> whole = whole_number(text);
    const double stamp = whole ? static_cast<double>(*whole) : plain_number(text).value_or(-1);
    if (stamp < 0 || !std::isfinite(stamp)) {
      throw input_.error(in_quotes('#' + std::string(text)) + " is not a time stamp");
    }
    if (stamp < sampler_.stamp()) {
      throw input_.error(fmt::format("time goes back, from #{} to #{}", sampler_.stamp(), text),
                         "a file holds one dump");
    }
    sampler_.move_to(stamp);
  }

  uint32_t code_of(std::string_view text) const {
    const uint32_t code = codes_.find(text);
    if (code != kNoIndex) return code;
    if (text.empty())
      throw input_.error("the value names no variable", "the file may be cut short");
    throw input_.error("no $var declares the code " + in_quotes(text));
  }

  void read_scalar(char digit, std::string_view code_text) {
    const uint64_t bit = digit - '0';
    if (bit > 1 && !number_.read({&digit, 1}, 2)) {
      throw input_.error("expected a time stamp or a value, found " +
                         in_quotes(digit + std::string(code_text)));
    }
    const uint32_t code = code_of(code_text.empty() ? tokens_.next() : code_text);
    if (sampler_.wants(code)) sampler_.set(code, bit > 1 ? number_.value(1) : Words(&bit, 1));
  }

  void read_vector(char kind, std::string_view text) {
    if (tokens_.at_line_end()) text = carried_ = text;
    const uint32_t code = code_of(tokens_.next());
    if (!sampler_.wants(code)) return;
    const VcdVariable& variable = sampler_.variable_of(code);
    if (kind == 's') return sampler_.set(code, {});  // The name of a state is no evidence.
    if (kind == 'r') return read_real(code, variable, text);
    if (!number_.read(text, 2) ||
        (text.size() > variable.width && number_.width() > variable.width)) {
      throw input_.error(fmt::format("{} is not a value of {}, which has {} bits", in_quotes(text),
                                     in_quotes(variable.name), variable.width));
    }
    sampler_.set(code, number_.value(variable.width));
  }

  void read_real(uint32_t code, const VcdVariable& variable, std::string_view text) {
    const std::optional<double> real = plain_number(text);
    if (!real) throw input_.error(in_quotes(text) + " is not a real number");
    // Some writers declare a real parameter as any other, which leaves no place for its value.
    if (!variable.is_real || is_missing(*real)) return sampler_.set(code, {});
    const auto bits = std::bit_cast<uint64_t>(*real);
    sampler_.set(code, {&bits, 1});
  }

  Input& input_;
  VcdTokens& tokens_;
  const VcdCodes& codes_;
  VcdSampler& sampler_;
  WideNumber number_;
  std::string carried_;  ///< A value whose code is on the next line.
};

}  // namespace

bool is_vcd(std::string_view head) {
  // A few tools write a line or two of their own first.
  constexpr size_t kLinesToJudge = 8;
  Input input = Input::of_text(trim(head));
  for (std::string_view line; input.line_number() < kLinesToJudge;) {
    if (!input.next_line(line)) break;
    if (is_one_of(take_word(line),
                  {"$date", "$version", "$timescale", "$comment", "$scope", "$var"})) {
      return true;
    }
  }
  return false;
}

std::vector<Recording> read_vcd(const ReadJob& job) {
  VcdTokens tokens(job.input);
  const VcdHeader header = read_vcd_header(job, tokens);
  const VcdSelection selection = select_variables(job, header);
  VcdSampler sampler(job, header, selection);
  return {sampler.finish(ChangeReader(job, tokens, header.codes, sampler).read())};
}

}  // namespace telltale::formats
