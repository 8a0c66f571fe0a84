#include "sensors/events/trial.h"

#include <algorithm>

#include "sensors/events/opening.h"
#include "sensors/events/reading.h"

namespace telltale::sensors {
namespace {

/// `core` is a variant of any of the events, and stands for the CPUs that it counts on.
Trial try_on(Kernel& kernel, std::span<const Event> events, const Event::Variant& core,
             const std::function<void()>& workload) {
  const Place place{.tid = Place::kCallingThread, .cpu = core.only_cpu()};
  perf_event_attr leading = attributes_of(kDummyCode, Event::Mode::kUser);
  leading.disabled = true;
  leading.read_format |= PERF_FORMAT_GROUP;
  const Descriptor leader = open_essential(kernel, leading, place);
  if (!leader) return {};

  std::vector<Descriptor> members;
  for (const Event& event : events) {
    const EventCode* code = event.code_on(core.cpus.empty() ? Place::kAny : core.cpus.front());
    if (code == nullptr) return {};
    members.push_back(
        open_if_supported(kernel, attributes_of(*code, event.mode), place, leader.get()));
    if (!members.back()) return {};
  }
  control_event(kernel, leader, PERF_EVENT_IOC_ENABLE);
  workload();

  std::vector<uint64_t> words(kGroupMembers + events.size());
  if (kernel.read_event(leader.get(), words) != words.size() || words[kGroupRunning] == 0) {
    return {Trial::Outcome::kStarved};
  }
  return {Trial::Outcome::kRan, {words.begin() + kGroupMembers, words.end()}};
}

}  // namespace

Trial try_together(Kernel& kernel, std::span<const Event> events,
                   const std::function<void()>& workload) {
  const auto variants_in = [](const Event& event) { return event.variants.size(); };
  // Only the variant for the core that we happen to be on can run.
  Trial best;
  for (const Event::Variant& core : std::ranges::max_element(events, {}, variants_in)->variants) {
    Trial trial = try_on(kernel, events, core, workload);
    if (trial.outcome == Trial::Outcome::kRan) return trial;
    best.outcome = std::max(best.outcome, trial.outcome);
  }
  return best;
}

bool can_read_in_inherited_samples(Kernel& kernel) {
  perf_event_attr attr = attributes_of(kTimerCode, Event::Mode::kUser);
  attr.disabled = true;
  attr.inherit = true;
  attr.sample_period = kSecondNs;
  attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_READ;
  attr.read_format |= PERF_FORMAT_GROUP;
  return static_cast<bool>(open_if_supported(kernel, attr, kSelf));
}

}  // namespace telltale::sensors
