#pragma once

#include <optional>
#include <string>
#include <vector>

#include "export/job.h"
#include "integer/machine.h"

// Inputs to test an export with, and what the reference makes of them.
namespace telltale::exporting {

struct Vector {
  std::vector<int64_t> values;
  bool is_last = false;
  std::optional<integer::Result> expected;  ///< Empty where an input gives no answer.

  bool ends_window() const { return expected && expected->verdict != integer::Answer::kWaiting; }
};

/// The job's real runs, up to two thirds of all, and then made-up ones: zeros, missing values, the
/// limits of each word and values beyond them, and pairs on either side of a threshold.
/// Notes their number in the bundle.
std::vector<Vector> make_vectors(const Job& job, Bundle& bundle);

/// Real samples, or without any, made-up ones of their size.
std::vector<Vector> usual_vectors(const Job& job, size_t count);

/// UNIT_vectors.txt. A line for each: last, the values, verdict, log-odds and alarm, as 64-bit
/// hexadecimal numbers. The verdict is f where there is no answer.
File vectors_file(const std::string& unit, const std::vector<Vector>& vectors);

/// The number after `label` in a test's report. Throws unless that begins "PASS" with all vectors.
size_t passed(const std::string& report, size_t vectors, const std::string& label = "PASS");

}  // namespace telltale::exporting
