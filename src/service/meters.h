#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace telltale {

/// meters.cpp has the name, meaning and label of each.
enum class Meter : uint8_t {
  kFindings,
  kMalicious,
  kActivities,
  kTroubles,
  kExcepted,
  kSamples,
  kLostRecords,
  kWindows,
  kWritten,
  kDropped,
  kReloads,
  kFleetMessages,
  kScored,
  kHealthy,
  kHeartbeat,
  kModel,
  kProcesses,
  kQueued,
  kSpoolBytes,
};

/// Prometheus metrics. Each has one label at most, which takes few values: never a process's name.
class Meters {
 public:
  /// Answers requests for as long as it lives.
  using Server = std::shared_ptr<void>;

  Meters();
  ~Meters();

  void add(Meter counter, const std::string& label, double amount = 1);
  void set(Meter gauge, const std::string& label, double value);
  /// Leaves this value of the label as the only one, at 1.
  void choose(Meter gauge, const std::string& label);

  /// Throws if the address cannot be listened on.
  Server serve(const std::string& address) const;

 private:
  struct Families;

  std::unique_ptr<Families> families_;
};

}  // namespace telltale
