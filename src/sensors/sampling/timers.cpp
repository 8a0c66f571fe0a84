#include "sensors/sampling/timers.h"

#include <algorithm>

#include "sensors/events/trial.h"

namespace telltale::sensors {

EventSet choose_sample_events(Kernel& kernel, std::span<const Event> events, bool inherited,
                              std::vector<Observation>& out) {
  if (!events.empty() && inherited && !can_read_in_inherited_samples(kernel)) {
    out.emplace_back(Trouble{
        .message = "this kernel cannot read counters with the samples of a command or process",
        .hint = "use Linux 6.12 or later, or watch a cgroup or all CPUs"});
    return {};
  }
  EventSet usable;
  std::vector<Event> group;
  for (size_t index = 0; index < events.size(); ++index) {
    const Event& event = events[index];
    if (event.is_invisible() ||
        try_together(kernel, {&event, 1}).outcome == Trial::Outcome::kUnsupported) {
      out.emplace_back(uncounted(kernel, event));
      continue;
    }
    group.push_back(event);
    usable[index] = try_together(kernel, group).outcome == Trial::Outcome::kRan;
    if (usable[index]) continue;
    group.pop_back();
    out.emplace_back(starved(kernel, event.name));
  }
  return usable;
}

perf_event_attr Timers::timer_attributes(int64_t period_ns) const {
  perf_event_attr attr = attributes_of(period_ns > 0 ? kTimerCode : kDummyCode, plan_.mode);
  request_layout(plan_.layout(), attr);
  attr.sample_period = period_ns;
  attr.disabled = true;  // Until it has a ring.
  return attr;
}

Descriptor Timers::open_into_ring(const perf_event_attr& attr, Place place) {
  Descriptor timer = open_essential(kernel_, attr, place);
  if (!timer) return timer;
  if (!rings_.contains(place.cpu)) {
    std::unique_ptr<Ring> ring = Ring::open(kernel_, place.cpu, ring_bytes_);
    if (!ring) return Descriptor();
    rings_.emplace(place.cpu, std::move(ring));
  }
  control_event(kernel_, timer, PERF_EVENT_IOC_SET_OUTPUT, rings_.at(place.cpu)->fd());
  return timer;
}

void Timers::add_members(Timer& timer, Place place) {
  for (size_t index = 0; index < plan_.events.size(); ++index) {
    const EventCode* code = plan_.events[index].code_on(place.cpu);
    if (!plan_.usable[index] || code == nullptr) continue;
    perf_event_attr attr = attributes_of(*code, plan_.events[index].mode);
    attr.inherit = place.tid != Place::kAny;
    if (Descriptor member = open_if_supported(kernel_, attr, place, timer.leader.get())) {
      timer.members.push_back(std::move(member));
      timer.events.set(index);
    }
  }
}

bool Timers::add(Place place, Start start) {
  perf_event_attr attr = timer_attributes(plan_.period_ns);
  attr.inherit = place.tid != Place::kAny;
  attr.enable_on_exec = start == Start::kOnExec;
  attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = true;
  // Idle samples are of use only to keep what was counted while idle from the next process.
  attr.exclude_idle = plan_.usable.none();

  Timer timer{place.cpu, open_into_ring(attr, place)};
  if (!timer.leader) return false;
  add_members(timer, place);
  uint64_t id = 0;
  control_event(kernel_, timer.leader, PERF_EVENT_IOC_ID, reinterpret_cast<uintptr_t>(&id));
  if (start == Start::kNow) control_event(kernel_, timer.leader, PERF_EVENT_IOC_ENABLE);
  timers_.emplace(id, std::move(timer));
  return true;
}

void Timers::remove_cpu(int cpu) {
  std::erase_if(timers_, [cpu](const auto& entry) { return entry.second.cpu == cpu; });
}

void Timers::set_period(int64_t period_ns) {
  plan_.period_ns = period_ns;
  for (const auto& [id, timer] : timers_) {
    // If this fails the kernel throttles the timer, which is reported in turn.
    kernel_.control_event(timer.leader.get(), PERF_EVENT_IOC_PERIOD,
                          reinterpret_cast<uintptr_t>(&period_ns));
  }
}

std::vector<Descriptor> Timers::open_dense(pid_t tid, int64_t period_ns) {
  const perf_event_attr attr = timer_attributes(period_ns);
  std::vector<Descriptor> timers;
  for (const auto& [cpu, ring] : rings_) {
    Descriptor timer = open_into_ring(attr, {.tid = tid, .cpu = cpu});
    if (!timer) continue;
    control_event(kernel_, timer, PERF_EVENT_IOC_ENABLE);
    timers.push_back(std::move(timer));
  }
  return timers;
}

std::optional<EventSet> Timers::members_of(uint64_t timer_id) const {
  const auto found = timers_.find(timer_id);
  return found == timers_.end() ? std::nullopt : std::optional(found->second.events);
}

bool Timers::starved_lately() {
  if (plan_.usable.none() || std::ranges::none_of(plan_.events, &Event::needs_pmu)) return false;
  EventTimes total;
  for (const auto& [id, timer] : timers_) {
    std::array<uint64_t, kGroupMembers + kMaxSampleEvents> words{};
    if (kernel_.read_event(timer.leader.get(), words) == 0) return false;
    total.enabled_ns += words[kGroupEnabled];
    total.running_ns += words[kGroupRunning];
  }
  return (total - std::exchange(last_times_, total)).is_starved();
}

}  // namespace telltale::sensors
