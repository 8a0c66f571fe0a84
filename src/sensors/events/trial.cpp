#include "sensors/events/trial.h"

#include <algorithm>

#include "sensors/events/opening.h"
#include "sensors/events/reading.h"

namespace telltale::sensors {
namespace {

constexpr Place kSelf{.tid = Place::kCallingThread};

Trial try_variant(Kernel& kernel, std::span<const Event> events, size_t variant,
                  const std::function<void()>& workload) {
  perf_event_attr leading = attributes_of(kDummyCode, Event::Mode::kUser);
  leading.disabled = true;
  leading.read_format |= PERF_FORMAT_GROUP;
  const Descriptor leader = open_essential(kernel, leading, kSelf);
  if (!leader) return {};

  std::vector<Descriptor> members;
  for (const Event& event : events) {
    const EventCode& code = event.variants[std::min(variant, event.variants.size() - 1)].code;
    members.push_back(
        open_if_supported(kernel, attributes_of(code, event.mode), kSelf, leader.get()));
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
  size_t variants = 1;
  for (const Event& event : events) variants = std::max(variants, event.variants.size());
  // Only the variant for the kind of core that we happen to be on can run.
  Trial best;
  for (size_t variant = 0; variant < variants && best.outcome != Trial::Outcome::kRan; ++variant) {
    Trial trial = try_variant(kernel, events, variant, workload);
    if (trial.outcome > best.outcome) best = std::move(trial);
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
