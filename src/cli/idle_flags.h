#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"
#include "learn/dataset.h"

// A flag that cannot change the result gets a warning, since its user believes that it did.
namespace telltale {

/// "--flag has no effect: WHY", for each of them that the command line has.
void warn_if_given(const Arguments& arguments, const std::vector<std::string>& flags,
                   std::string_view why);

/// For `train`, `eval` and `robustness`, once it is known that they learn no monitor.
void warn_of_idle_training_flags(const Arguments& arguments, const Dataset& dataset);

/// The part of that which depends on the data, and so holds for `compare` too.
void warn_of_unmatched_channels(const Arguments& arguments, const Dataset& dataset);

/// A mistyped `--benign` would leave the runs that it meant on the malicious side.
void warn_of_unmatched_labels(const Arguments& arguments, const std::vector<Recording>& runs);

/// For `scan` and `explain`.
void warn_of_idle_target_flags(const Arguments& arguments);

}  // namespace telltale
