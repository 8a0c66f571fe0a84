#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "fleet/link.h"

namespace telltale::fleet {

/// A message that the server gives to someone else after a few seconds, unless it is acknowledged.
struct Delivery {
  Parcel parcel;
  int64_t stored_unix_ns = 0;
  uint64_t attempt = 1;
  NatsMessage message;

  /// A failure needs no handling: the message then comes again.
  void acknowledge() const { natsMsg_Ack(message.get(), nullptr); }
};

/// While it lives, the server gives these to nobody else, however long they take. Acknowledge them
/// after its end.
class Claim {
 public:
  explicit Claim(std::span<const Delivery> deliveries);

 private:
  std::jthread renewer_;
};

/// A durable consumer. All who use one name share its messages, and it keeps their place.
class Queue {
 public:
  /// Of the subjects that start with `prefix`. The link must outlive it.
  Queue(Link& link, const std::string& name, std::string_view prefix);

  /// Waits for a fraction of a second at most.
  std::vector<Delivery> fetch(int most);
  /// Whether all messages have been acknowledged, by anyone.
  bool is_done();

 private:
  Link& link_;
  std::string name_;
  const char* stream_;
  Subscription subscription_;
};

}  // namespace telltale::fleet
