#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>

namespace telltale {

/// From now on SIGINT, SIGTERM and SIGHUP ask for an orderly end, unless they were ignored.
void catch_stop_signals();
bool stop_requested();
void request_stop();

/// From now on SIGHUP asks for a reload instead.
void catch_reload_signal();
bool take_reload_request();

/// Ends a measurement when its time is up or a signal says so.
class Stopper {
 public:
  Stopper(double duration_s, bool has_command, std::function<void(int)> signal_command);

  bool goes_on(double now_s);
  /// Warns of a command that failed by itself.
  void check_exit(std::optional<int> status,
                  const std::function<void(const std::string&)>& warn) const;

 private:
  double duration_s_;
  double grace_s_;
  std::function<void(int)> signal_command_;
  double give_up_s_ = HUGE_VAL;
};

}  // namespace telltale
