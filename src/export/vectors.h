#pragma once

#include <string>
#include <vector>

#include "export/job.h"

namespace telltale::exporting {

/// Gives the bundle its vectors and their file. They are the job's real runs, up to two thirds of
/// all, and then made-up ones: zeros, missing values, the limits of each word and values beyond
/// them, and pairs on either side of a threshold.
void add_vectors(const Job& job, Bundle& bundle);

/// Real samples, or without any, made-up ones of their size.
std::vector<Vector> usual_vectors(const Job& job, size_t count);

/// UNIT_vectors.txt. A line for each: last, the values, verdict, log-odds and alarm, as 64-bit
/// hexadecimal numbers. The verdict is f where there is no answer.
File vectors_file(const std::string& unit, const std::vector<Vector>& vectors);

}  // namespace telltale::exporting
