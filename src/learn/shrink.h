#pragma once

#include "learn/examples.h"
#include "models/form.h"

namespace telltale {

/// Each test is a comparator in hardware. Few data sets gain from more.
inline constexpr size_t kMostExportedTests = 32;

/// The part of a single tree, or of a list of rules, that makes the fewest errors on the examples
/// with at most `kMostExportedTests` tests. Other forms stay as they are.
Form shrink(Form form, const Examples& examples);

}  // namespace telltale
