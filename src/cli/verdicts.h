#pragma once

#include <fmt/core.h>

#include <array>

#include "cli/commands.h"
#include "cli/console.h"
#include "models/judge.h"

// How `scan` ends, whatever kind of model it ran.
namespace telltale {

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
