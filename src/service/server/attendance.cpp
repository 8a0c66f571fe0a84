#include "service/server/attendance.h"

#include <thread>

#include "fleet/backoff.h"
#include "watch/stopper.h"

namespace telltale {

Attendance::Attendance(Service& service, const ServerJob& job, const std::string& doing)
    : service_(service), job_(job) {
  catch_stop_signals();
  service.ready(doing);
}

bool Attendance::has_ended() const {
  return is_done_ || stop_requested() ||
         std::chrono::duration<double>(Clock::now() - start_).count() >= job_.duration_s;
}

bool Attendance::goes_on() {
  if (std::exchange(has_begun_, true)) worked_ = Clock::now();
  service_.meters().set(Meter::kHealthy, "fleet", 1);
  return !service_.tend() && !has_ended();
}

void Attendance::run(const std::function<void(fleet::Link&)>& serve) {
  constexpr std::chrono::seconds kDrainGivesUpAfter(10);
  fleet::Backoff backoff;
  bool is_told = false;
  while (!has_ended()) {
    const Clock::time_point tried = Clock::now();
    has_begun_ = false;
    try {
      fleet::Link link(service_.settings().fleet.access, host_name(service_.settings()));
      serve(link);
      continue;
    } catch (const Error& error) {
      if (worked_ > tried) {
        backoff.reset();
        is_told = false;
      }
      if (job_.drains && (worked_ == start_ || Clock::now() - worked_ > kDrainGivesUpAfter)) throw;
      // Not a finding: a collector's outputs hold what the fleet found, and nothing else.
      if (!std::exchange(is_told, true))
        service_.teller().note(fmt::format("{}; trying again", error.what()), "warning");
      service_.meters().set(Meter::kHealthy, "fleet", 0);
    }
    for (const auto until = Clock::now() + backoff.next(); Clock::now() < until && !has_ended();) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      service_.tend();
    }
  }
}

}  // namespace telltale
