#pragma once

#include <string>

#include "cli/commands.h"
#include "formats/capture/capture.h"
#include "learn/dataset.h"
#include "models/model.h"

namespace telltale {

CaptureOptions capture_options(const Arguments& arguments);
/// Whether the path is a signal capture, or lists some. False if it cannot be read.
bool names_captures(const std::string& path, const Arguments& arguments);

/// Reads a path as the flags say, and shows the reader's warnings.
Reading read_input(const std::string& path, const Arguments& arguments);

/// The one that `-m` names, else the built-in one.
Model chosen_model(const Arguments& arguments);

/// The runs of all of `arguments.files`.
std::vector<Recording> read_runs(const Arguments& arguments);

/// Labels them as the flags say.
Dataset label_runs(const std::vector<Recording>& runs, const Arguments& arguments,
                   Unlabelled unlabelled);

enum class Classes : uint8_t {
  kBoth,
  kBenignOrBoth,  ///< Enough to measure false positives.
  kAny,           ///< Runs without a label are benign.
};

/// All of `arguments.files`, with their labels. Throws unless they have the classes that are
/// needed.
Dataset read_dataset(const Arguments& arguments, Classes needed = Classes::kBoth);

}  // namespace telltale
