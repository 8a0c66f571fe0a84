#include "export/verilog/netlist.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/error.h"

namespace telltale::exporting {
namespace {

using Json = nlohmann::json;

/// From the 7 Series FPGAs Configurable Logic Block User Guide (UG474).
size_t luts_in(const std::string& type) {
  static const std::map<std::string, size_t> kMemories{
      {"RAM32M", 4},    {"RAM64M", 4},    {"RAM32X1S", 1}, {"RAM64X1S", 1},
      {"RAM128X1S", 2}, {"RAM256X1S", 4}, {"RAM32X1D", 2}, {"RAM64X1D", 2},
      {"RAM128X1D", 4}, {"SRL16E", 1},    {"SRLC32E", 1},  {"INV", 1}};
  if (type.starts_with("LUT")) return 1;
  if (const auto memory = kMemories.find(type); memory != kMemories.end()) return memory->second;
  if (type.starts_with("FD") || type.starts_with("MUXF") || type == "CARRY4" || type == "DSP48E1")
    return 0;
  throw Error("Yosys made a cell of the unknown type " + type, "please report this as a fault");
}

/// Whether a change at an input shows at the cell's outputs without a clock edge.
bool passes_through(const Json& cell, const std::string& port) {
  const auto& type = cell["type"].get_ref<const std::string&>();
  if (type.starts_with("FD")) return false;
  if (type.starts_with("RAM") || type.starts_with("SRL"))
    return port.starts_with('A') || port.starts_with("DPRA");
  if (type != "DSP48E1") return true;
  const auto has = [&](const std::string& stage) {
    return cell["parameters"].value(stage + "REG", "0").find('1') != std::string::npos;
  };
  if (has("P") || port.starts_with("CE") || port.starts_with("RST")) return false;
  if (port == "A" || port == "B" || port == "D") return !has(port) && !has("M");
  return port != "C" || !has("C");
}

class Depths {
 public:
  explicit Depths(const Json& cells) {
    for (const Json& cell : cells) {
      each_bit(cell, "output", [&](const std::string&, int bit) { drivers_[bit] = &cell; });
    }
  }

  size_t of(const Json& cell) {
    const auto [known, is_new] = depths_.try_emplace(&cell, 0);
    if (!is_new) return known->second;
    size_t deepest = 0;
    each_bit(cell, "input", [&](const std::string& port, int bit) {
      const auto driver = drivers_.find(bit);
      if (driver != drivers_.end() && passes_through(cell, port))
        deepest = std::max(deepest, of(*driver->second));
    });
    return depths_[&cell] = deepest + (luts_in(cell["type"]) > 0);
  }

 private:
  template <typename Visit>
  static void each_bit(const Json& cell, const char* direction, const Visit& visit) {
    for (const auto& [port, bits] : cell["connections"].items()) {
      if (cell["port_directions"][port] != direction) continue;
      for (const Json& bit : bits) {
        if (bit.is_number()) visit(port, bit.get<int>());
      }
    }
  }

  std::unordered_map<int, const Json*> drivers_;
  std::unordered_map<const Json*, size_t> depths_;
};

}  // namespace

HardwareCost measure_netlist(const std::string& json, const std::string& module) {
  const Json design = Json::parse(json);
  const Json& cells = design.at("modules").at(module).at("cells");
  Depths depths(cells);
  HardwareCost cost;
  for (const Json& cell : cells) {
    const std::string type = cell["type"];
    cost.luts += luts_in(type);
    cost.flip_flops += type.starts_with("FD");
    cost.dsps += type == "DSP48E1";
    cost.lut_levels = std::max(cost.lut_levels, depths.of(cell));
  }
  return cost;
}

}  // namespace telltale::exporting
