#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "service/membership.h"
#include "service/outputs/outputs.h"

namespace telltale {

/// All that a service says: findings to its outputs and its fleet, and its own troubles to those
/// and to standard error. Nothing here blocks a live source.
class Teller {
 public:
  Teller(const Role& role, Meters& meters);

  Outputs::Sinks prepare(const Settings& settings) const;
  void follow(const Settings& settings, Outputs::Sinks sinks);

  void tell(const Notice& notice);
  /// A finding about the service itself. The same words are told once a minute at most.
  void complain(const std::string& trouble, const Error& error, const std::string& spared = "");
  /// Whether a minute has passed since the last yes for this topic.
  bool is_due(const std::string& topic);
  /// A line for standard error alone.
  void note(std::string_view text, std::string_view prefix = "telltale");

  /// Something that the user asked for was not kept.
  void note_loss() { has_lost_ = true; }

  /// Says what has changed with the outputs, and shows a supervisor that we are alive.
  void tend();
  /// Waits until all that was told is written, and returns whether it is. It waits within reason,
  /// or for as long as `persists` says so and no signal has come.
  bool settle(const std::function<bool()>& persists = [] { return false; });
  /// Waits for the server within reason, and returns how the uplink then stands.
  fleet::Uplink::Status empty_spool();
  /// Waits for the outputs and the server within reason. Returns whether nothing was lost.
  bool finish();

  /// Null unless this is an agent that has had a fleet.
  Membership* membership() { return membership_ ? &*membership_ : nullptr; }

 private:
  using Clock = std::chrono::steady_clock;

  void pass_on(const std::vector<Outputs::News>& news, const std::string& trouble);
  void count(const Notice& notice);
  void tell_of_spool();

  Role role_;
  Meters& meters_;
  Outlet standard_error_;
  Outputs outputs_;
  std::optional<Membership> membership_;
  std::string host_;
  bool outlives_readers_ = false;
  bool has_lost_ = false;
  bool is_server_awaited_ = true;
  bool are_faults_awaited_ = true;  ///< Of the outputs.
  std::map<std::string, Clock::time_point> complained_;
  Clock::time_point tended_;
};

}  // namespace telltale
