#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "fleet/queue.h"
#include "service/server/server.h"

namespace telltale {

/// Keeps a service connected to its server until its job ends.
class Attendance {
 public:
  Attendance(Service& service, const ServerJob& job, const std::string& doing);

  /// Calls `serve` with each new connection. It should return when `goes_on` says so. If it throws,
  /// that is told, and another connection is made; but one that is to drain gives up in the end.
  void run(const std::function<void(fleet::Link&)>& serve);

  /// Tends the service. False if the job has ended, or new settings need a new connection.
  bool goes_on();
  /// The queue gave nothing.
  void note_idle(fleet::Queue& queue) { is_done_ = job_.drains && queue.is_done(); }
  void give_up() { is_done_ = true; }
  bool has_ended() const;

 private:
  using Clock = std::chrono::steady_clock;

  Service& service_;
  ServerJob job_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point worked_ = start_;
  bool has_begun_ = false;  ///< On this connection. It counts as working after a whole round.
  bool is_done_ = false;
};

}  // namespace telltale
