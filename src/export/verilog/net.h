#pragma once

#include <fmt/format.h>

#include <set>
#include <string>

#include "integer/program.h"

namespace telltale::exporting {

/// A named vector or a constant. Every vector is declared unsigned, and widths are always spelled
/// out, so none of Verilog's rules of implicit extension comes into play.
struct Net {
  std::string name;
  integer::Range range;

  int bits() const { return range.bits(); }
  bool is_constant() const { return name.empty(); }
};

std::string literal(int64_t value, int bits);

/// A module's body as it grows.
class Module {
 public:
  Net wire(const std::string& name, integer::Range range, const std::string& value);
  Net reg(const std::string& name, integer::Range range);
  /// `count` bits of a net from bit `first`, extended past its top as its sign asks.
  std::string slice(const Net& net, int first, int count);
  std::string fit(const Net& net, int bits) { return slice(net, 0, bits); }

  void declare(const std::string& line) { declarations_ += "  " + line + '\n'; }
  void skip_line() { declarations_ += '\n'; }
  /// A statement of the clocked process. A later one wins.
  void on_clock(const std::string& line) { clocked_ += "    " + line + '\n'; }
  void on_reset(const std::string& reg, int bits);
  void on_reset(const Net& reg) { on_reset(reg.name, reg.bits()); }
  /// Some of its bits may go unread.
  void excuse(const std::string& name) { partly_read_.insert(name); }

  std::string text() const;

 private:
  std::string declarations_;
  std::string clocked_;
  std::string resets_;
  std::set<std::string> partly_read_;
};

}  // namespace telltale::exporting
