#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "features/graph.h"
#include "recording/recording.h"

namespace telltale {

/// How a recording is cut into steps.
struct Grid {
  enum class Kind : uint8_t {
    kWhole,         ///< One step.
    kRows,          ///< A step for each row, whatever its time.
    kTime,          ///< Steps of about `step_s`, however fast the recording was sampled.
    kSampleGroups,  ///< A step for each row, where rows are groups of timer samples.
  };
  Kind kind = Kind::kWhole;
  double step_s = 0;

  /// By time: whether a step that began at `start_s` ends with the row that ends at `end_s`, as
  /// the next row would take it further from its length.
  bool ends_step(double start_s, double end_s, double next_end_s) const {
    return (end_s + next_end_s) / 2 - start_s > step_s;
  }
};

/// Far above any real run at a sensible step; stops one stray time from filling the memory.
inline constexpr size_t kMaxSteps = 50'000'000;

/// 2 GiB, for all the views of a trace's signals together.
inline constexpr size_t kMaxTraceValues = size_t{1} << 28;

/// A graph's inputs, step by step.
struct Frame {
  size_t steps = 0;
  std::vector<double> values;     ///< Input by input, `steps` each.
  std::vector<double> edges_s;    ///< Step i spans edges i and i + 1. Empty without times.
  std::vector<size_t> row_edges;  ///< The same in rows. Empty if the recording has none.
  std::vector<double> coverage;   ///< For each input, the share of the rows that had it.
  double duration_s = kMissing;
  bool of_cycles = false;  ///< The rows are those of a trace.

  std::span<double> input(size_t index) { return {values.data() + index * steps, steps}; }
  std::span<const double> input(size_t index) const {
    return {values.data() + index * steps, steps};
  }
};

/// Steps `begin` up to `end`.
struct Window {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
};

/// The usual time between a recording's rows; missing if they have none.
double typical_row_s(const Recording& recording);

/// Puts recordings on a grid. It remembers where the last one kept its channels, since the runs of
/// a table all keep them in the same place.
class Framer {
 public:
  Framer(std::vector<Input> inputs, Grid grid) : inputs_(std::move(inputs)), grid_(grid) {}

  /// An input that the recording lacks is missing throughout.
  Frame frame(const Recording& recording);
  /// The channels of the latest recording that add up to an input.
  std::span<const size_t> sources(size_t input) const { return sources_[input]; }

 private:
  void bind(const Recording& recording);
  void fill_from_signals(const Recording& recording, Frame& frame) const;
  void fill_from_samples(const Recording& recording, Frame& frame) const;

  std::vector<Input> inputs_;
  Grid grid_;
  std::optional<Recording> bound_;
  bool reads_signals_ = false;                ///< Of the bound recording.
  std::vector<std::vector<size_t>> sources_;  ///< For each input, the channels that add up to it.
};

}  // namespace telltale
