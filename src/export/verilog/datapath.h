#pragma once

#include <map>
#include <span>

#include "export/verilog/net.h"
#include "export/verilog/schedule.h"

namespace telltale::exporting {

/// The arithmetic of one block of writes, with a register wherever a value outlives its cycle.
class Datapath {
 public:
  /// Bit k of `active` is set while a round is in its cycle k. `inputs` are the values' ports.
  Datapath(Module& module, const integer::Program& program, const Schedule& schedule,
           std::span<const Net> inputs, std::string active);

  void write(const integer::Block& block);

 private:
  Net at(integer::TermId id, size_t cycle);
  std::string element(integer::ArrayId array, const Net& index);
  std::string formula(const integer::Term& term, size_t cycle);
  std::string comparison(const Net& a, const Net& b, bool is_equality);

  Module& module_;
  const integer::Program& program_;
  const Schedule& schedule_;
  std::span<const Net> inputs_;
  std::string active_;
  std::map<std::pair<integer::TermId, size_t>, Net> nets_;  ///< By term and cycles of delay.
};

/// An array's name in the module.
std::string verilog_name(const integer::Array& array);

}  // namespace telltale::exporting
