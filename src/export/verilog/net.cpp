#include "export/verilog/net.h"

#include <algorithm>

namespace telltale::exporting {

std::string literal(int64_t value, int bits) {
  const uint64_t mask = bits >= 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1;
  return fmt::format("{}'h{:x}", bits, static_cast<uint64_t>(value) & mask);
}

Net Module::wire(const std::string& name, integer::Range range, const std::string& value) {
  declare(fmt::format("wire [{}:0] {} = {};", range.bits() - 1, name, value));
  return {name, range};
}

Net Module::reg(const std::string& name, integer::Range range) {
  declare(fmt::format("reg [{}:0] {};", range.bits() - 1, name));
  return {name, range};
}

std::string Module::slice(const Net& net, int first, int count) {
  if (net.is_constant()) return literal(net.range.low >> first, count);
  if (first == 0 && count == net.bits()) return net.name;
  if (first > 0 || count < net.bits()) excuse(net.name);
  const int own = std::clamp(net.bits() - first, 0, count);
  std::string part =
      own == net.bits() ? net.name : fmt::format("{}[{}:{}]", net.name, first + own - 1, first);
  if (own == count) return part;
  const std::string extension =
      net.range.is_signed() ? fmt::format("{{{}{{{}[{}]}}}}", count - own, net.name, net.bits() - 1)
                            : literal(0, count - own);
  return own == 0 ? extension : fmt::format("{{{}, {}}}", extension, part);
}

void Module::on_reset(const std::string& reg, int bits) {
  resets_ += fmt::format("      {} <= {};\n", reg, literal(0, bits));
}

std::string Module::text() const {
  std::string unused;
  for (const std::string& name : partly_read_) unused += ",\n    " + name;
  return fmt::format(
      "{}\n  always @(posedge clk) begin\n{}    if (rst) begin\n{}    end\n  end\n\n"
      "  // Tells lint that some bits of these are meant to go unread.\n"
      "  wire unused = &{{1'b0{}}};\n",
      declarations_, clocked_, resets_, unused);
}

}  // namespace telltale::exporting
