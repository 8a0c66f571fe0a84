#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/format.h"
#include "formats/perf_script/sample_builder.h"
#include "formats/perf_trace/trace_fields.h"
#include "recording/trace_builder.h"

namespace telltale::formats {

/// Gathers the branches and registers of `perf script` as a trace, beside its samples. Each call
/// belongs to the latest sample, which gives the time, the thread and the place.
class PerfTrace {
 public:
  PerfTrace(const ReadJob& job, SampleBuilder& samples);

  void add_branch(const BranchLine& branch);
  void add_tail(const TraceTail& tail);
  void add_gap(std::string_view why);

  bool has_cycles() const { return builder_.cycles() > 0; }
  /// With the samples' columns. It is a trace if there were any cycles.
  Recording finish(Columns columns);

 private:
  void set(std::string_view name, uint32_t width, std::optional<uint64_t> value);
  void end_cycle(uint32_t site);

  const ReadJob& job_;
  SampleBuilder& samples_;
  bool is_wanted_;
  TraceBuilder builder_;
  Interner names_;
  std::vector<uint32_t> signals_;  ///< For each name; `kNoIndex` if it was not chosen.
  std::vector<uint32_t> set_now_;
  double stamp_ = 0;
};

}  // namespace telltale::formats
