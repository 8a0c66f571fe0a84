#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evaluate/hardware_cost.h"
#include "export/agreement.h"

namespace telltale {

/// What `export` did.
struct ExportSummary {
  std::string target;
  std::vector<std::string> files;
  int precision = 0;  ///< 0 for an export in floating point.
  size_t vectors = 0;
  size_t real_vectors = 0;
  std::string verification;  ///< Empty unless it was verified.
  exporting::Agreement agreement;
  std::optional<HardwareCost> cost;
};

std::string export_text(const ExportSummary& summary);
std::string export_json(const ExportSummary& summary);

}  // namespace telltale
