#pragma once

#include <sys/types.h>

#include <cstdint>

namespace telltale {

/// Compares the processor time that a process uses with the time that its samples stand for.
class Visibility {
 public:
  enum class Sight {
    kClear,
    kDim,   ///< Most of its time gives no samples, but enough have come lately.
    kPoor,  ///< Not enough have.
    kNone,  ///< So little did that nothing can be said of it. Given once.
  };

  void add_sample(int64_t period_ns);
  Sight check(pid_t pid);

 private:
  int64_t used_ns_ = 0;  ///< At the last check.
  int64_t sampled_ns_ = 0;
  int64_t hidden_ns_ = 0;  ///< Since the last full window of samples.
  int64_t samples_ = 0;    ///< Towards the next one.
  bool was_seen_ = false;
  bool gave_up_ = false;
};

}  // namespace telltale
