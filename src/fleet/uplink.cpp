#include "fleet/uplink.h"

#include <utility>

#include "fleet/backoff.h"
#include "fleet/models.h"

namespace telltale::fleet {

Uplink::Uplink(const std::string& spool_folder, Route route)
    : spool_(spool_folder), route_(std::move(route)) {}

void Uplink::start() {
  if (!thread_.joinable())
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Uplink::reroute(Route route) {
  const std::lock_guard lock(mutex_);
  if (route != route_) model_.reset();  // It was another group's, or is fetched again.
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

void Uplink::run(const std::stop_token& stop) {
  Backoff backoff;
  Route route;
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    if (std::exchange(route, route_) != route_) model_id_.clear();
    std::optional<Error> fault;
    lock.unlock();
    try {
      if (!route.access.servers.empty()) serve(route, stop);
    } catch (const Error& error) {
      fault = error;
    } catch (const std::exception& failure) {
      fault = Error(failure.what());
    }
    spool_.retry_disk();
    lock.lock();
    if (std::exchange(status_.is_connected, false)) backoff.reset();
    status_.fault = fault;
    wake_.wait_for(lock, stop, backoff.next(), [&] { return route != route_; });
  }
  nats_ReleaseThreadMemory();
}

void Uplink::serve(const Route& route, const std::stop_token& stop) {
  Link link(route.access, route.host);
  // A large message waits for minutes on a server that has fallen silent.
  const std::stop_callback interruption(stop, [&] { link.close(); });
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
    if (model && route == route_) model_ = std::move(model);
    wake_.wait_for(lock, stop, std::chrono::seconds(has_sent ? 0 : 1),
                   [&] { return route != route_ || spool_.size().parcels > 0; });
    if (stop.stop_requested() || route != route_) return;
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
