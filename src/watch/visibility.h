#pragma once

#include <sys/types.h>

#include <cstdint>

namespace telltale {

/// Compares the processor time that a process uses with the time that its samples stand for.
class Visibility {
 public:
  enum class Sight {
    kClear,
    kDim,   ///< Much of its time gives no samples, but enough have come lately.
    kPoor,  ///< Not enough have; or it may be at work on the network, unseen among other work.
    kNone,  ///< So little did that nothing can be said of it. Given once.
  };

  void add_sample(int64_t period_ns);
  Sight check(pid_t pid);

 private:
  Sight check_partly_hidden(pid_t pid, int64_t used_ns, int64_t sampled_ns);

  int64_t used_ns_ = 0;  ///< At the last check.
  int64_t sampled_ns_ = 0;
  int64_t hidden_ns_ = 0;  ///< Since the last full window of samples.
  int64_t samples_ = 0;    ///< Towards the next one.
  /// Since it was last asked whether a process that is mostly seen has a socket.
  int64_t used_lately_ns_ = 0;
  int64_t unsampled_lately_ns_ = 0;
  int64_t next_question_ns_ = 0;  ///< By `used_ns_`.
  bool has_socket_ = false;
  bool was_seen_ = false;
  bool gave_up_ = false;
};

}  // namespace telltale
