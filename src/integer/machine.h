#pragma once

#include <limits>
#include <span>
#include <vector>

#include "integer/program.h"

namespace telltale::integer {

/// In place of a value that was not counted.
inline constexpr int64_t kNotCounted = std::numeric_limits<int64_t>::min();

struct Result {
  Answer verdict = Answer::kWaiting;
  int64_t log_odds = 0;  ///< 0 unless the verdict is benign or malicious.
  bool alarm = false;    ///< The window is part of an incident that has reached the alarm level.

  bool operator==(const Result&) const = default;
};

/// The reference: it runs a program, which must outlive it. It throws if any value leaves its
/// range, since the widths of the exports rest on those.
class Machine {
 public:
  explicit Machine(const Program& program);

  /// A value outside its input's range counts as the nearest one inside.
  Result step(std::span<const int64_t> values, bool is_last);

 private:
  void run(const Block& block);
  void run_once(const Block& block);

  const Program& program_;
  std::vector<std::vector<int64_t>> arrays_;  ///< Empty for tables.
  std::vector<const int64_t*> sources_;
  std::vector<int64_t> terms_;
};

}  // namespace telltale::integer
