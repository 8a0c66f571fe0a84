#include "export/verilog/datapath.h"

#include <algorithm>
#include <bit>

namespace telltale::exporting {

using namespace integer;

std::string verilog_name(const Array& array) {
  if (array.role == Role::kInput) return "in_" + array.name;
  // The ending keeps clear of Verilog's many keywords.
  return array.role == Role::kOutput ? "out_" + array.name
                                     : array.name + (array.role == Role::kTable ? "_rom" : "_q");
}

Datapath::Datapath(Module& module, const Program& program, const Schedule& schedule,
                   std::span<const Net> inputs, std::string active)
    : module_(module),
      program_(program),
      schedule_(schedule),
      inputs_(inputs),
      active_(std::move(active)) {}

void Datapath::write(const Block& block) {
  for (const TermId id : block.terms) {
    const Term& term = program_.terms[id];
    const auto placed = schedule_.cycle_of.find(id);
    Net& net = nets_[{id, 0}];
    if (term.code == Code::kConstant) {
      net = {"", term.range};
    } else if (term.code == Code::kRead && term.constant == kValuesPort) {
      net = inputs_[program_.terms[term.operands[0]].constant];
    } else {
      net = module_.wire(fmt::format("{}_t{}", active_, id), term.range,
                         formula(term, placed == schedule_.cycle_of.end() ? 0 : placed->second));
    }
  }
  for (size_t i = 0; i < block.writes.size(); ++i) {
    const Write& write = block.writes[i];
    const size_t cycle = schedule_.write_cycles[i];
    const Net guard = at(write.guard, cycle);
    module_.on_clock(fmt::format(
        "if ({}[{}]{}) {} <= {};", active_, cycle, guard.is_constant() ? "" : " & " + guard.name,
        element(write.array, at(write.index, cycle)),
        module_.fit(at(write.value, cycle), program_.arrays[write.array].range.bits())));
  }
}

Net Datapath::at(TermId id, size_t cycle) {
  const auto placed = schedule_.cycle_of.find(id);
  if (placed == schedule_.cycle_of.end()) return nets_.at({id, 0});
  // Only where rounds overlap does the next one overwrite a value that is still needed.
  const bool moves_on = schedule_.is_pipelined && schedule_.varying.contains(id);
  const size_t delay = std::min(cycle - placed->second, moves_on ? SIZE_MAX : 1);
  if (const auto known = nets_.find({id, delay}); known != nets_.end()) return known->second;
  const size_t before = placed->second + delay - 1;
  const Net source = at(id, before);
  const Net net = module_.reg(fmt::format("{}_t{}_{}", active_, id, delay), source.range);
  module_.on_clock(fmt::format("if ({}[{}]) {} <= {};", active_, before, net.name, source.name));
  return nets_[{id, delay}] = net;
}

std::string Datapath::element(ArrayId id, const Net& index) {
  const Array& array = program_.arrays[id];
  if (id == kMissingPort) return fmt::format("in_missing[{}]", index.range.low);
  if (array.size == 1) return verilog_name(array);
  return fmt::format("{}[{}]", verilog_name(array),
                     module_.fit(index, static_cast<int>(std::bit_width(array.size - 1))));
}

std::string Datapath::comparison(const Net& a, const Net& b, bool is_equality) {
  const Range both = a.range.with(b.range);
  const int bits = both.bits();
  if (is_equality) return fmt::format("{} == {}", module_.fit(a, bits), module_.fit(b, bits));
  if (!b.is_constant()) {
    return fmt::format(fmt::runtime(both.is_signed() ? "$signed({}) < $signed({})" : "{} < {}"),
                       module_.fit(a, bits), module_.fit(b, bits));
  }
  // Against a constant, gates take fewer LUTs than a carry chain, and share the high bits' work.
  const int64_t bound = b.range.low;
  std::string sign = a.range.is_signed() ? module_.slice(a, a.bits() - 1, 1) : "";
  if (bound == 0) return sign;
  const int own =
      static_cast<int>(std::bit_width(static_cast<uint64_t>(bound < 0 ? ~bound : bound)));
  std::string less;
  for (int bit = 0; bit < own; ++bit) {
    const bool is_set = ((bound >> bit) & 1) != 0;
    if (less.empty() && !is_set) continue;
    const std::string clear = fmt::format("~{}[{}]", a.name, bit);
    less = less.empty() ? clear : fmt::format("({} {} {})", clear, is_set ? '|' : '&', less);
  }
  module_.excuse(a.name);
  if (const int high = a.bits() - a.range.is_signed() - own; high > 0) {
    const std::string top = module_.slice(a, own, high);
    less = bound > 0      ? fmt::format("((~|{}) & {})", top, less)
           : less.empty() ? fmt::format("(~&{})", top)
                          : fmt::format("((~&{}) | {})", top, less);
  }
  return sign.empty() ? less : fmt::format("{} {} {}", sign, bound > 0 ? '|' : '&', less);
}

std::string Datapath::formula(const Term& term, size_t cycle) {
  const int bits = term.range.bits();
  const auto by = static_cast<int>(term.constant);
  const auto operand = [&](size_t i) { return at(term.operands[i], cycle); };
  const auto fitted = [&](size_t i) { return module_.fit(operand(i), bits); };
  const auto binary = [&](const char* sign) {
    return fmt::format("{} {} {}", fitted(0), sign, fitted(1));
  };
  switch (term.code) {
    case Code::kRead:
      return element(term.constant, operand(0));
    case Code::kShiftLeft:
      return fmt::format("{{{}, {}}}", module_.fit(operand(0), bits - by), literal(0, by));
    case Code::kShiftRight:
      return module_.slice(operand(0), by, bits);
    case Code::kNot:
      return '~' + fitted(0);
    case Code::kAdd:
      return binary("+");
    case Code::kSubtract:
      return binary("-");
    case Code::kMultiply:  // Marked signed, so that synthesis drops the extensions again.
      return fmt::format("$signed({}) * $signed({})", fitted(0), fitted(1));
    case Code::kLess:
    case Code::kEqual:
      return comparison(operand(0), operand(1), term.code == Code::kEqual);
    case Code::kAnd:
      return binary("&");
    case Code::kOr:
      return binary("|");
    case Code::kSelect:
      return fmt::format("{} ? {} : {}", operand(0).name, fitted(1), fitted(2));
    default:
      return fitted(0);
  }
}

}  // namespace telltale::exporting
