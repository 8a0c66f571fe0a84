#include "sensors/counters.h"

#include <algorithm>

namespace telltale::sensors {
namespace {

/// Events take turns every few milliseconds, so one that waits this long is not getting any.
constexpr uint64_t kStarvedNs = kSecondNs / 4;

}  // namespace

size_t Counters::descriptors_per_place() const {
  size_t count = 0;
  for (const Event& event : events_) count += event.variants.size();
  return count;
}

void Counters::add(Place place, Start start) {
  Site site{.cpu = place.cpu};
  for (const Event& event : events_) site.counters.push_back(open(event, place, start));
  sites_.push_back(std::move(site));
}

void Counters::remove_cpu(int cpu) {
  std::erase_if(sites_, [cpu](const Site& site) { return site.cpu == cpu; });
}

Counters::Counter Counters::open(const Event& event, Place place, Start start) {
  Counter counter;
  if (event.is_invisible()) return counter;
  for (const Event::Variant& variant : event.variants) {
    if (place.cpu != Place::kAny && event.code_on(place.cpu) != &variant.code) continue;
    perf_event_attr attr = attributes_of(variant.code, event.mode);
    attr.inherit = place.tid != Place::kAny;
    attr.disabled = attr.enable_on_exec = start == Start::kOnExec;
    Place where = place;
    if (place.cpu == Place::kAny) where.cpu = variant.only_cpu();
    if (Descriptor file = open_if_supported(kernel_, attr, where)) {
      counter.parts.push_back({std::move(file)});
    }
  }
  return counter;
}

void Counters::report_uncounted(std::vector<Observation>& out) const {
  for (size_t index = 0; index < events_.size(); ++index) {
    const auto lacks_it = [index](const Site& site) { return site.counters[index].parts.empty(); };
    if (std::ranges::all_of(sites_, lacks_it)) out.emplace_back(uncounted(kernel_, events_[index]));
  }
}

/// What the counter gained since it was last read; empty if it cannot be read.
std::optional<Counters::Reading> Counters::advance(Counter& counter) {
  if (counter.parts.empty()) return std::nullopt;
  Reading gained;
  EventTimes total{.enabled_ns = UINT64_MAX};
  for (Counter::Part& part : counter.parts) {
    std::array<uint64_t, 3> words{};
    if (kernel_.read_event(part.file.get(), words) != words.size()) return std::nullopt;
    const Reading now{words[0], {words[1], words[2]}};
    // A thread that exits during a read can be counted twice in it, and the total then falls.
    if (now.count >= part.last.count && now.times.enabled_ns >= part.last.times.enabled_ns) {
      const Reading before = std::exchange(part.last, now);
      gained.count += now.count - before.count;
      gained.times.running_ns += now.times.running_ns - before.times.running_ns;
    }
    // The parts want a counter all the time, but each runs only on its own cores. They are read in
    // turn, and only by the earliest does the time between the reads not pass for waiting.
    total.enabled_ns = std::min(total.enabled_ns, part.last.times.enabled_ns);
    total.running_ns += part.last.times.running_ns;
  }
  const uint64_t waited_before_ns = counter.waited_ns;
  if (total.enabled_ns > total.running_ns + waited_before_ns)
    counter.waited_ns = total.enabled_ns - total.running_ns;
  gained.times.enabled_ns = gained.times.running_ns + counter.waited_ns - waited_before_ns;
  if (gained.times.running_ns > 0) counter.starved_ns = 0;
  if (gained.times.is_starved()) counter.starved_ns += gained.times.enabled_ns;
  return gained;
}

/// One event's increase, over all sites.
double Counters::read_event(size_t index) {
  std::optional<double> sum;
  EventTimes covered;  // A site that got no turn is estimated from those that did.
  for (Site& site : sites_) {
    const std::optional<Reading> gained = advance(site.counters[index]);
    if (!gained) continue;
    covered.enabled_ns += gained->times.enabled_ns;
    if (gained->times.is_starved()) continue;
    covered.running_ns += gained->times.enabled_ns;
    sum = sum.value_or(0) + events_[index].in_units(gained->times.scale(gained->count));
  }
  return sum ? covered.scale(*sum) : kNotCounted;
}

bool Counters::is_starved(size_t index) const {
  return std::ranges::any_of(
      sites_, [index](const Site& site) { return site.counters[index].starved_ns >= kStarvedNs; });
}

void Counters::read(int64_t time_ns, std::vector<Observation>& out) {
  if (events_.empty()) return;
  Counts counts{.time_ns = time_ns};
  for (size_t index = 0; index < events_.size(); ++index) {
    counts.values.push_back(read_event(index));
    const bool blind = is_starved(index);
    if (blind && !said_blind_[index]) out.emplace_back(starved(kernel_, events_[index].name));
    said_blind_[index] = blind;
  }
  out.emplace_back(std::move(counts));
}

}  // namespace telltale::sensors
