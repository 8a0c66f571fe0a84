#include "service/outputs/outlet.h"

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "fleet/parcel.h"

namespace telltale {
namespace {

constexpr std::chrono::seconds kStalledAfter(2);
constexpr std::chrono::milliseconds kRetryAfter(500);

}  // namespace

struct Outlet::Shared {
  using Clock = std::chrono::steady_clock;

  std::unique_ptr<Sink> sink;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Message> queue;
  size_t queued_bytes = 0;
  Status status;
  std::optional<Clock::time_point> writing_since;
  bool is_abandoned = false;

  bool has_room(const Message& message) const {
    return queue.empty() ||
           queued_bytes + message.text.size() <= kMostQueuedBytes / (message.is_urgent ? 1 : 2);
  }

  void run() {
    // A broken pipe or a limit on files then fails the write, and does not end the process.
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
    sink->rest();
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [this] { return is_abandoned || !queue.empty(); });
      if (queue.empty()) return;
      if (write_front(lock)) continue;
      if (changed.wait_for(lock, kRetryAfter, [this] { return is_abandoned; })) return;
    }
  }

  /// Returns false if it should be tried again.
  bool write_front(std::unique_lock<std::mutex>& lock) {
    const Message& message = queue.front();
    const bool is_last = queue.size() == 1;
    writing_since = Clock::now();
    Status after;
    lock.unlock();
    try {
      sink->write(message);
      if (is_last) sink->rest();
      after.written = 1;
    } catch (const ReaderGone& gone) {
      after = {.dropped = 1, .fault = gone.what(), .is_closed = true};
    } catch (const fleet::Undeliverable&) {
      after.dropped = 1;
    } catch (const std::exception& failure) {
      after.fault = failure.what();
    }
    lock.lock();
    writing_since.reset();
    status.fault = after.fault;
    status.is_closed = after.is_closed;
    status.written += after.written;
    status.dropped += after.dropped;
    if (after.written + after.dropped == 0) return false;
    queued_bytes -= message.text.size();
    queue.pop_front();
    if (queue.empty()) changed.notify_all();
    return true;
  }
};

Outlet::Outlet(std::string name, std::unique_ptr<Sink> sink)
    : name_(std::move(name)), shared_(std::make_shared<Shared>()) {
  shared_->sink = std::move(sink);
  // It could not be joined while a write blocks.
  std::thread([shared = shared_] { shared->run(); }).detach();
}

Outlet::~Outlet() {
  const std::lock_guard lock(shared_->mutex);
  shared_->is_abandoned = true;
  shared_->changed.notify_all();
}

bool Outlet::has_room(const Message& message) const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->has_room(message);
}

void Outlet::put(Message message) {
  const std::lock_guard lock(shared_->mutex);
  if (!shared_->has_room(message)) {
    ++shared_->status.dropped;
    return;
  }
  shared_->queued_bytes += message.text.size();
  shared_->queue.push_back(std::move(message));
  shared_->changed.notify_all();
}

bool Outlet::wait_until_empty(std::chrono::milliseconds longest) const {
  std::unique_lock lock(shared_->mutex);
  return shared_->changed.wait_for(lock, longest, [this] { return shared_->queue.empty(); });
}

Outlet::Status Outlet::status() const {
  const std::lock_guard lock(shared_->mutex);
  Status status = shared_->status;
  status.queued = shared_->queue.size();
  const auto& since = shared_->writing_since;
  status.is_stalled =
      status.fault.empty() && since && Shared::Clock::now() - *since > kStalledAfter;
  if (status.is_stalled) status.fault = name_ + ": its reader has stalled";
  return status;
}

}  // namespace telltale
