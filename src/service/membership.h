#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fleet/uplink.h"
#include "service/outputs/outputs.h"
#include "service/setup.h"

namespace telltale {

/// An agent's part in a fleet: its uplink, how that fares, and the copy of the fleet's model.
class Membership {
 public:
  /// The model that was last taken from that fleet, or null. Throws if the copy is damaged.
  static std::shared_ptr<const NamedModel> remembered_model(const Settings& settings);
  static void remember_model(const Settings& settings, std::string_view bytes);

  Membership(const Settings& settings, Meters& meters);

  void follow(const Settings& settings, const Role& role);
  fleet::Uplink& uplink() { return *uplink_; }
  /// Takes findings into the spool.
  std::unique_ptr<Sink> sink() const;

  std::vector<Outputs::News> news();
  /// Whether something was given up, or would be if the process ended now.
  bool has_losses() const { return has_lost_ || uplink_->status().spool.only_in_memory > 0; }

 private:
  Meters& meters_;
  std::shared_ptr<fleet::Uplink> uplink_;
  fleet::Uplink::Status seen_;
  bool has_lost_ = false;
};

std::string host_name(const Settings& settings);

}  // namespace telltale
