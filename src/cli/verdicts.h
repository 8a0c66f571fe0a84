#pragma once

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "cli/commands.h"
#include "cli/console.h"
#include "models/judge.h"

// How `scan` and `explain` end, whatever kind of model they ran.
namespace telltale {

/// Of several runs, a page shows the first with the highest score. An unknown one has none.
inline bool is_more_suspicious(double score, double than) {
  return std::fmax(-1, score) > std::fmax(-1, than);
}

class VerdictTally {
 public:
  void add(Verdict verdict) { ++counts_[static_cast<size_t>(verdict)]; }

  /// Says nothing of a single run.
  void print() const {
    const auto [benign, malicious, unknown] = counts_;
    if (const size_t all = benign + malicious + unknown; all > 1) {
      print_result(fmt::format("\n{} runs: {} malicious, {} benign, {} unknown\n", all, malicious,
                               benign, unknown));
    }
  }

  int exit_code() const {
    if (has(Verdict::kMalicious)) return kExitMalicious;
    return has(Verdict::kUnknown) ? kExitUnknown : kExitFine;
  }

 private:
  bool has(Verdict verdict) const { return counts_[static_cast<size_t>(verdict)] > 0; }

  std::array<size_t, 3> counts_{};  ///< By `Verdict`.
};

}  // namespace telltale
