#include "watch/stopper.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>

namespace telltale {
namespace {

/// How long a command gets to end by itself after it is asked to.
constexpr double kGraceS = 3;

std::atomic<int> stop_signal = 0;
std::atomic<bool> reload_is_asked = false;

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler == SIG_DFL) handle(signal, [](int caught) { stop_signal = caught; });
  }
}

bool stop_requested() { return stop_signal != 0; }

void request_stop() {
  if (!stop_requested()) stop_signal = SIGTERM;
}

void catch_reload_signal() {
  handle(SIGHUP, [](int) { reload_is_asked = true; });
}

bool take_reload_request() { return reload_is_asked.exchange(false); }

Stopper::Stopper(double duration_s, bool has_command, std::function<void(int)> signal_command)
    : duration_s_(duration_s),
      grace_s_(has_command ? kGraceS : 0),
      signal_command_(std::move(signal_command)) {}

bool Stopper::goes_on(double now_s) {
  if (give_up_s_ == HUGE_VAL && (stop_requested() || now_s >= duration_s_)) {
    signal_command_(stop_requested() ? stop_signal.load() : SIGTERM);
    give_up_s_ = now_s + grace_s_;
  }
  return now_s < give_up_s_;
}

void Stopper::check_exit(std::optional<int> status,
                         const std::function<void(const std::string&)>& warn) const {
  if (status.value_or(0) != 0 && give_up_s_ == HUGE_VAL)
    warn(fmt::format("the command ended with status {}", *status));
}

}  // namespace telltale
