#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "service/meters.h"
#include "service/outputs/outlet.h"
#include "service/settings.h"

namespace telltale {

/// Sends each finding to every output that wants it, and keeps track of how they fare.
class Outputs {
 public:
  /// A change in how an output fares.
  struct News {
    std::string text;
    bool is_trouble = true;
    std::string spared;  ///< A place that could not be told of it.
  };

  using Sinks = std::map<std::string, std::unique_ptr<Sink>>;

  /// With `resumes`, a file does not get the findings that it ends with already.
  Outputs(Meters& meters, bool resumes) : meters_(meters), resumes_(resumes) {}

  /// The sinks of the places that are not yet in use.
  Sinks prepare(std::span<const OutputSettings> outputs) const;
  /// A place that stays keeps what is waiting for it. Returns what is lost with those that go.
  std::vector<News> replace(std::vector<OutputSettings> outputs, Sinks sinks);

  /// `waits` is asked while a queue is full, and says whether to go on waiting for room.
  void send(const Notice& notice, const std::function<bool(const Outlet::Status&)>& waits);
  /// A trouble of our own, of which standard error has told people already.
  void send_trouble(const Notice& notice, const std::string& spared);

  /// Returns whether all was written before `waits` said to give up.
  bool drain(const std::function<bool(const Outlet::Status&)>& waits) const;
  std::vector<News> news();
  /// What was or will be lost if the process ends now.
  std::vector<std::string> losses() const;
  /// Whether findings have no way out, and never will.
  bool are_all_closed() const;

 private:
  struct Place {
    std::unique_ptr<Outlet> outlet;
    Outlet::Status seen;
    uint64_t told_dropped = 0;
    bool told_dropping = false;
  };

  Meters& meters_;
  bool resumes_;
  std::vector<OutputSettings> outputs_;
  std::map<std::string, Place> places_;
};

/// The place of the output that a fleet's uplink takes findings from.
inline constexpr std::string_view kFleetPlace = "fleet";

}  // namespace telltale
