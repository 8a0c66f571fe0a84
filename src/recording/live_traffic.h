#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "recording/live.h"

namespace telltale::live {

/// Tells whether one process keeps making requests, connections or small sends, that get no answer.
///
/// A window of samples cannot say: without the kernel's samples, a hundred may pass between two at
/// a system call. So the calls are judged among themselves, over the last thousand of them.
class Traffic {
 public:
  static constexpr std::array<std::string_view, 2> kChannels{"code.traffic.unanswered_connects",
                                                             "code.traffic.unanswered_sends"};
  struct State {
    bool is_doubtful = false;  ///< It looks so, but on too few calls.
    bool connects = false;
    bool sends = false;

    bool is_unanswered() const { return connects || sends; }
  };

  explicit Traffic(bool sees_kernel) : sees_kernel_(sees_kernel) {}

  void add(const Tick& tick);
  State state();
  size_t calls() const { return calls_.size(); }

 private:
  struct Call {
    SocketCall what;
    int32_t tid = 0;
    int64_t time_ns = 0;
    int64_t period_ns = 0;
    uint64_t tick = 0;  ///< Its number among all the ticks of the process.
  };
  struct Tally {
    double connects = 0;
    double sends = 0;
    double answers = 0;
    double likely_answers = 0;  ///< Receives on sockets whose sends may have gone unsampled.
    double repeats = 0;         ///< Requests on a socket that had one before.
    double batches = 0;         ///< Those of the sends that carry many messages.
  };

  bool is_busy_with_requests() const;
  Tally count() const;
  void count_by_socket(Tally& tally) const;

  bool sees_kernel_;
  std::vector<Call> calls_;     ///< The latest, oldest first.
  std::optional<Tally> tally_;  ///< Of `calls_`, until they change.
  uint64_t ticks_ = 0;
  int64_t now_ns_ = 0;
};

}  // namespace telltale::live
