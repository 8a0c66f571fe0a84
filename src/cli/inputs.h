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

/// All of `arguments.files`, with their labels.
Dataset read_dataset(const Arguments& arguments, bool needs_both_classes = true);

}  // namespace telltale
