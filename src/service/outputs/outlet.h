#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "service/outputs/sink.h"

namespace telltale {

/// A bounded queue before a sink, with a thread of its own, so that no reader or disk can hold up
/// the watcher. A message that fails is tried again until it is written.
class Outlet {
 public:
  struct Status {
    size_t queued = 0;
    uint64_t written = 0;
    uint64_t dropped = 0;
    std::string fault;        ///< Why nothing is being written, if that is so.
    bool is_stalled = false;  ///< The fault is only that a write has not returned.
    bool is_closed = false;   ///< It will never write again.
  };

  Outlet(std::string name, std::unique_ptr<Sink> sink);
  /// Does not wait. The thread goes on while it can write what is left.
  ~Outlet();
  Outlet(const Outlet&) = delete;
  Outlet& operator=(const Outlet&) = delete;

  /// Half of the queue is kept for urgent messages.
  bool has_room(const Message& message) const;
  /// Drops the message if there is no room.
  void put(Message message);
  /// Returns whether all has been written.
  bool wait_until_empty(std::chrono::milliseconds longest) const;
  Status status() const;
  const std::string& name() const { return name_; }

 private:
  struct Shared;

  std::string name_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace telltale
