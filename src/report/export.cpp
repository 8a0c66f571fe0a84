#include "report/export.h"

#include <fmt/core.h>

#include "report/hardware.h"
#include "report/text_table.h"

namespace telltale {

std::string export_json(const ExportSummary& summary) {
  Json object{{"to", summary.target}, {"files", summary.files}};
  if (summary.precision > 0) object["precision_bits"] = summary.precision;
  object["vectors"] = summary.vectors;
  object["real_vectors"] = summary.real_vectors;
  object["verified"] = !summary.verification.empty();
  put(object, "verification", summary.verification);
  if (summary.agreement.windows > 0) {
    object["windows"] = summary.agreement.windows;
    object["agreement"] = static_cast<double>(summary.agreement.agreeing) /
                          static_cast<double>(summary.agreement.windows);
  }
  if (summary.cost) object.update(hardware_json(*summary.cost));
  return json_line(object);
}

std::string export_text(const ExportSummary& summary) {
  std::string text;
  for (const std::string& file : summary.files) text += printable(file) + '\n';
  text += '\n';
  if (summary.precision > 0)
    text += fmt::format("Its numbers keep {} significant bits.\n", summary.precision);
  if (summary.agreement.windows > 0) {
    text += fmt::format("In integers, {} of {} real windows get the model's own verdict.\n",
                        summary.agreement.agreeing, summary.agreement.windows);
  }
  const std::string inputs =
      fmt::format("{} inputs, {} of them real", summary.vectors,
                  summary.real_vectors > 0 ? std::to_string(summary.real_vectors) : "none");
  text += summary.verification.empty() ? fmt::format("--verify tests it on {}.\n", inputs)
                                       : fmt::format("{} on {}.\n", summary.verification, inputs);
  if (!summary.cost) return text;
  const HardwareCost& cost = *summary.cost;
  TextTable table(
      {">LUTs", ">flip-flops", ">DSPs", ">LUT levels", ">cycles", ">toggles a verdict"});
  table.add({std::to_string(cost.luts), std::to_string(cost.flip_flops), std::to_string(cost.dsps),
             std::to_string(cost.lut_levels), std::to_string(cost.cycles),
             short_number(cost.toggles)});
  return text +
         "\nFor Xilinx 7-series, by Yosys. Toggles are simulated, and a proxy for energy.\n" +
         table.str();
}

}  // namespace telltale
