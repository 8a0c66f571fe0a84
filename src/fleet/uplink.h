#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "fleet/access.h"
#include "fleet/spool.h"

namespace telltale::fleet {

/// An agent's side of the fleet. Its thread empties the spool into the server, and fetches models.
class Uplink {
 public:
  struct Route {
    Access access;  ///< Without servers, it rests.
    std::string host;
    std::string model_group;  ///< Empty: it takes no models.
    size_t spool_bytes = 0;

    bool operator==(const Route&) const = default;
  };

  struct Status {
    Spool::Size spool;
    uint64_t sent = 0;
    bool is_connected = false;
    std::optional<Error> fault;  ///< Why it is not.
  };

  Uplink(const std::string& spool_folder, Route route);

  /// Nothing is connected before this.
  void start();
  void reroute(Route route);

  /// From any thread. Once this returns the parcel is on disk. Throws if the spool is full.
  void post(const Parcel& parcel);

  Status status() const;
  /// The bytes of a model that has come since the last call.
  std::optional<std::string> take_model();
  /// Why each parcel since the last call had to be given up.
  std::vector<Error> take_losses();

 private:
  void run(const std::stop_token& stop);
  void serve(const Route& route, const std::stop_token& stop);
  bool send_one(class Link& link);

  Spool spool_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Route route_;
  Status status_;
  std::optional<std::string> model_;
  std::string model_id_;  ///< The thread's own.
  std::vector<Error> losses_;
  std::jthread thread_;
};

}  // namespace telltale::fleet
