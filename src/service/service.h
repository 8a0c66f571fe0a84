#pragma once

#include <chrono>
#include <functional>
#include <set>
#include <string>

#include "service/file_watch.h"
#include "service/meters.h"
#include "service/setup.h"
#include "service/teller.h"

namespace telltale {

/// What the commands that run for long have in common: a setup that is replaced only by one that
/// works, outputs, metrics and a supervisor. For one thread.
class Service {
 public:
  /// Throws to refuse a setup. It comes last, so one that it passes is taken.
  using Vet = std::function<void(const Setup&)>;

  /// `read_settings` is called again for each reload. `file` is the one that it reads, if any.
  Service(const Role& role, std::string file, std::function<Settings()> read_settings);

  const Setup& setup() const { return setup_; }
  const Settings& settings() const { return setup_.settings; }
  Teller& teller() { return teller_; }
  Meters& meters() { return meters_; }

  /// Call it once the work has begun, and any command has been started.
  void ready(const std::string& doing);
  /// Call it often. It reloads on SIGHUP, when a file changes, and when the fleet has a new model.
  /// Returns whether the setup was replaced.
  bool tend(const Vet& vet = [](const Setup&) {});
  /// A model that the fleet's server has. Returns whether it was taken.
  bool offer(
      std::string_view bytes, const Vet& vet = [](const Setup&) {});

  /// Counts the finding if an exception covers it now.
  bool excepts(const Notice& notice);

 private:
  Setup read_setup();
  std::shared_ptr<const NamedModel> model_for(const Settings& settings);
  void adopt(Setup next, const Vet& vet);
  bool attempt(const std::string& what, const std::function<Setup()>& read, const Vet& vet);
  bool reload(const std::string& what, const Vet& vet);
  void tell_expiries();
  void show_status();
  void show_health();

  Role role_;
  std::string file_;
  std::function<Settings()> read_settings_;
  Meters meters_;
  Teller teller_;
  Setup setup_;
  Meters::Server metrics_server_;
  FileWatch files_;
  bool are_files_refused_ = false;
  bool is_offer_refused_ = false;
  std::string doing_;  ///< Empty until it is ready.
  std::set<std::pair<std::string, int64_t>> expiries_told_;
  std::chrono::steady_clock::time_point files_checked_;
};

}  // namespace telltale
