#include "fleet/uplink.h"

#include <utility>

#include "fleet/backoff.h"
#include "fleet/models.h"

namespace telltale::fleet {

Uplink::Uplink(const std::string& spool_folder, Route route)
    : spool_(spool_folder), route_(std::move(route)) {}

Uplink::~Uplink() {
  {
    const std::lock_guard lock(mutex_);
    stops_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Uplink::start() {
  if (!thread_.joinable()) thread_ = std::thread(&Uplink::run, this);
}

void Uplink::reroute(Route route) {
  const std::lock_guard lock(mutex_);
  route_ = std::move(route);
  wake_.notify_one();
}

void Uplink::post(const Parcel& parcel) {
  std::unique_lock lock(mutex_);
  const size_t most_bytes = route_.spool_bytes;
  lock.unlock();
  spool_.add(parcel, most_bytes);
  lock.lock();
  wake_.notify_one();
}

Uplink::Status Uplink::status() const {
  const std::lock_guard lock(mutex_);
  Status status = status_;
  status.spool = spool_.size();
  return status;
}

std::optional<std::string> Uplink::take_model() {
  const std::lock_guard lock(mutex_);
  return std::exchange(model_, std::nullopt);
}

std::vector<Error> Uplink::take_losses() {
  const std::lock_guard lock(mutex_);
  return std::exchange(losses_, {});
}

void Uplink::run() {
  Backoff backoff;
  std::unique_lock lock(mutex_);
  while (!stops_) {
    const Route route = route_;
    std::optional<Error> fault;
    lock.unlock();
    try {
      if (!route.access.servers.empty()) serve(route);
    } catch (const Error& error) {
      fault = error;
    } catch (const std::exception& failure) {
      fault = Error(failure.what());
    }
    lock.lock();
    if (std::exchange(status_.is_connected, false)) backoff.reset();
    status_.fault = fault;
    if (route != route_) model_id_.clear();
    wake_.wait_for(lock, backoff.next(), [&] { return stops_ || route != route_; });
  }
  nats_ReleaseThreadMemory();
}

void Uplink::serve(const Route& route) {
  Link link(route.access, route.host);
  std::optional<ModelFeed> feed;
  if (!route.model_group.empty()) feed.emplace(link, route.model_group);
  while (true) {
    // Findings come first, so that they get through where models are not permitted.
    const bool has_sent = send_one(link);
    std::optional<std::string> model = feed && !has_sent ? feed->next(model_id_) : std::nullopt;
    link.check_open();

    std::unique_lock lock(mutex_);
    status_.is_connected = true;
    status_.fault.reset();
    if (model) model_ = std::move(model);
    const auto ends = [&] { return stops_ || route != route_; };
    if (!has_sent)
      wake_.wait_for(lock, std::chrono::seconds(1),
                     [&] { return ends() || spool_.size().parcels > 0; });
    if (ends()) return;
  }
}

bool Uplink::send_one(Link& link) {
  std::optional<Error> loss;
  try {
    const std::optional<Parcel> parcel = spool_.front();
    if (!parcel) return false;
    link.publish(*parcel);
  } catch (const Undeliverable& error) {
    loss = error;
  }
  {
    const std::lock_guard lock(mutex_);
    if (loss) losses_.push_back(*loss);
    status_.sent += !loss;
  }
  spool_.pop();
  return true;
}

}  // namespace telltale::fleet
