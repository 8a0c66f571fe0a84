#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace telltale {

/// In place of an index, where the source did not say.
inline constexpr uint32_t kNoIndex = UINT32_MAX;

/// A place in code. Of all this, only `in_kernel` may become a feature; the rest says where.
struct Site {
  uint64_t address = 0;
  std::string module;
  std::string symbol;  ///< Without its offset; empty if unknown.
  uint64_t symbol_offset = 0;
  std::string file;
  uint32_t line = 0;
  bool in_kernel = false;
  bool inlined = false;
  uint64_t loop_start = 0;  ///< The loop round the address, if the code was decoded.
  uint64_t loop_end = 0;
};

/// One frame of a call chain. Chains share their outer frames.
struct CallFrame {
  uint32_t site = kNoIndex;
  uint32_t caller = kNoIndex;  ///< Index of a frame.
};

struct Thread {
  std::string program;
  int32_t pid = -1;
  int32_t tid = -1;
  std::string executable;
  std::string container;
  std::string cgroup;
};

struct Sample {
  double time_s = 0;  ///< From the run's first sample; 0 throughout if the source has no times.
  double weight = 1;  ///< The period: how many events the sample stands for.
  uint32_t channel = kNoIndex;  ///< None if the sample only says where.
  uint32_t frame = kNoIndex;    ///< The innermost.
  uint32_t thread = kNoIndex;
  int32_t cpu = -1;
};

/// A named moment, such as the hit of a probe. Someone chose where to put it, so it is never
/// evidence, and it moves neither the start nor the end of a run.
struct Marker {
  double time_s = 0;
  std::string name;
};

struct SampleLog {
  std::vector<Sample> samples;  ///< In order of time.
  std::vector<CallFrame> frames;
  std::vector<Site> sites;
  std::vector<Thread> threads;
  std::vector<Marker> markers;

  /// Where the sample was taken, or null.
  const Site* site_of(const Sample& sample) const {
    return sample.frame == kNoIndex ? nullptr : &sites[frames[sample.frame].site];
  }
};

}  // namespace telltale
