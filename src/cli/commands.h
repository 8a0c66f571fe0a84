#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/monitor/arguments.h"
#include "cli/service/arguments.h"
#include "evaluate/comparison.h"
#include "export/job.h"
#include "formats/read.h"
#include "learn/folds.h"
#include "learn/options.h"

namespace telltale {

enum ExitCode : int { kExitFine = 0, kExitMalicious = 1, kExitError = 2, kExitUnknown = 3 };

/// The command line, parsed. Each command reads the part that it has flags for.
struct Arguments {
  std::set<std::string> given;  ///< The long names of the flags that it has.
  std::vector<std::string> files;
  std::string model;
  std::string output;
  std::string report;
  bool json = false;
  bool csv = false;
  bool audit = true;
  bool windows = false;
  std::optional<size_t> reasons;
  std::vector<std::string> benign_labels;
  ReadOptions reading;
  TrainOptions training;
  FoldOptions split{.seed = TrainOptions().seed};
  ComparisonOptions comparison;
  SignalArguments signal;
  ServiceArguments service;

  std::vector<std::string> command;  ///< All that follows `--`.
  int pid = 0;
  std::string cgroup;
  bool all_cpus = false;
  std::optional<double> duration_s;
  std::optional<double> sample_hz;
  bool user_only = false;
  std::vector<std::string> events;
  size_t batch_size = 0;  ///< Events to count at once; 0 is all.
  double interval_ms = 100;
  std::vector<std::string> sample_events;
  bool pmu = false;
  bool registers = false;
  std::string replay;
  std::string bpf;  ///< An export to run in the kernel.

  std::string mode;  ///< Which of a pair to learn from: "counters", "trace" or "both".
  std::vector<std::string> elf_files;
  std::string folded;
  std::string perfetto;
  bool drop_outliers = true;

  bool in_integers = false;
  std::string target;
  exporting::Options exporting;
  bool verify = false;
  bool cost = false;  ///< Of the hardware.
};

inline constexpr size_t kUsualReasons = 5;

int run_inspect(const Arguments& arguments);
int run_train(const Arguments& arguments);
int run_eval(const Arguments& arguments);
int run_compare(const Arguments& arguments);
int run_robustness(const Arguments& arguments);
int run_export(const Arguments& arguments);
int run_scan(const Arguments& arguments);
int run_explain(const Arguments& arguments);
int run_watch(const Arguments& arguments);
int run_record(const Arguments& arguments);
int run_simulate(const Arguments& arguments);
int run_doctor(const Arguments& arguments);
int run_deploy(const Arguments& arguments);
int run_send(const Arguments& arguments);
int run_work(const Arguments& arguments);
int run_collect(const Arguments& arguments);

}  // namespace telltale
