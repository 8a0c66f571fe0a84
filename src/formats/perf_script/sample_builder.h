#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/input/input.h"
#include "formats/input/interner.h"
#include "formats/perf_script/script_line.h"
#include "recording/recording.h"

namespace telltale::formats {

/// Gathers samples, and stores each of their sites, frames and threads once.
class SampleBuilder {
 public:
  explicit SampleBuilder(const Input& input) : input_(input) {}

  /// A probe's hit becomes a marker and leaves no other trace, nor do its frames.
  void add_sample(const SampleLine& line);
  /// To the latest sample, innermost first.
  void add_frame(const FrameLine& line);
  /// To the latest frame.
  void set_source(const SourceLine& line);

  /// The index of a site, which is added if it is new.
  uint32_t site_of(const FrameLine& line);
  const Site& site(uint32_t index) const { return columns_.log.sites[index]; }
  /// These are of the latest sample. The indexes may be `kNoIndex`.
  uint32_t latest_site() const { return chain_.empty() ? kNoIndex : chain_.front(); }
  uint32_t latest_thread() const {
    return has_samples() ? columns_.log.samples.back().thread : kNoIndex;
  }
  std::optional<int64_t> latest_time_ns() const { return latest_time_ns_; }
  /// After `finish`: the time of the first sample, by perf's clock.
  int64_t start_ns() const { return origin_ns_.value_or(0); }

  bool has_samples() const { return !columns_.log.samples.empty(); }
  bool has_markers() const { return !columns_.log.markers.empty(); }
  Columns finish();

 private:
  uint32_t channel_of(const SampleLine& line);
  uint32_t thread_of(const SampleLine& line);
  void close_chain();

  const Input& input_;
  Columns columns_;
  Interner spellings_;
  std::vector<uint32_t> channel_of_spelling_;  ///< `kNoIndex` for probes.
  Interner channel_names_;
  Numbering sites_;
  Numbering frames_;
  Numbering threads_;
  std::vector<uint32_t> chain_;  ///< The sites of the latest sample.
  bool in_marker_ = false;
  /// Until `finish`, times are nanoseconds from here, which a double holds exactly.
  std::optional<int64_t> origin_ns_;
  std::optional<int64_t> latest_time_ns_;
};

}  // namespace telltale::formats
