#include <thread>

#include "service/agent/agent.h"
#include "service/agent/lookout.h"

namespace telltale {

Finding watch_replay(Service& service, const WatchJob& job, const live::Log& log, double speed) {
  using Seconds = std::chrono::duration<double>;
  constexpr Seconds kLongestSleep(0.1);
  constexpr size_t kEventsBetweenTending = 256;

  catch_stop_signals();
  std::optional<LiveView> view;
  if (job.has_view && std::isfinite(speed)) view.emplace();
  Lookout lookout(service, log.header, {log.run, service.setup().model, view ? &*view : nullptr});
  service.ready("replaying " + log.run);
  const auto tend = [&](int64_t now_ns) {
    lookout.tend(now_ns);
    if (service.tend([&](const Setup& next) { require_sight(next.model->model, log.header); }))
      lookout.follow_setup();
  };

  const auto start = std::chrono::steady_clock::now();
  int64_t now_ns = 0;
  for (size_t count = 0; const live::Event& event : log.events) {
    const double time_s = live::seconds(live::time_of(event));
    if (time_s > job.duration_s) break;
    if (++count % kEventsBetweenTending == 0) tend(now_ns);
    while (std::isfinite(speed) && !stop_requested()) {
      const Seconds early = start + Seconds(time_s / speed) - std::chrono::steady_clock::now();
      if (early < std::chrono::milliseconds(5)) break;
      std::this_thread::sleep_for(std::min(early, kLongestSleep));
      tend(now_ns);
    }
    if (stop_requested()) return lookout.finish("the replay was interrupted");
    now_ns = live::time_of(event);
    lookout.add(event);
  }
  return lookout.finish(log.cut_short);
}

}  // namespace telltale
