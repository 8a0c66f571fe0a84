#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>

#include "recording/live.h"

namespace telltale {

/// The latest events of a stream, with what it takes to make a recording of them alone.
class History {
 public:
  explicit History(const live::Header& header) : is_counted_(!header.events.empty()) {}

  void add(const live::Event& event);
  /// Forgets what is older than `time_ns`, and all but the latest `most` events.
  void forget(int64_t time_ns, size_t most);

  size_t size() const { return events_.size(); }
  /// Where a recording of it starts: for counts, at the start of an interval.
  int64_t start_ns() const { return start_ns_; }
  /// Gives its events in order, after introducing the processes that were running at the start.
  void retell(const std::function<void(const live::Event&)>& consume) const;

 private:
  bool is_counted_;
  int64_t start_ns_ = 0;
  std::map<int32_t, Thread> earlier_;  ///< Those that were running at the start.
  std::deque<live::Event> events_;
};

/// The process that an event is about, or -1.
int32_t pid_of(const live::Event& event);

}  // namespace telltale
