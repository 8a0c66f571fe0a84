#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/read.h"
#include "learn/folds.h"
#include "learn/options.h"

namespace telltale {

enum ExitCode : int { kExitFine = 0, kExitMalicious = 1, kExitError = 2, kExitUnknown = 3 };

/// The command line, parsed. Each command reads the part that it has flags for.
struct Arguments {
  std::vector<std::string> files;
  std::string model;
  std::string output;
  bool json = false;
  bool windows = false;
  std::optional<size_t> reasons;
  std::vector<std::string> benign_labels;
  ReadOptions reading;
  TrainOptions training;
  FoldOptions split;
};

int run_inspect(const Arguments& arguments);
int run_train(const Arguments& arguments);
int run_eval(const Arguments& arguments);
int run_scan(const Arguments& arguments);

}  // namespace telltale
