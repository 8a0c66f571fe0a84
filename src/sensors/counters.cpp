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
  sites_.insert(std::ranges::upper_bound(sites_, site.cpu, {}, &Site::cpu), std::move(site));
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
    if (Descriptor file = open_if_supported(kernel_, attr, place)) {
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
  for (Counter::Part& part : counter.parts) {
    std::array<uint64_t, 3> words{};
    if (kernel_.read_event(part.file.get(), words) != words.size()) return std::nullopt;
    const Reading now{words[0], {words[1], words[2]}};
    // A thread that exits during a read can be counted twice in it, and the total then falls.
    if (now.count < part.last.count || now.times.enabled_ns < part.last.times.enabled_ns) continue;
    const Reading before = std::exchange(part.last, now);
    const EventTimes times = now.times - before.times;
    // The parts want a counter all the time, but each runs only on its own kind of core.
    gained.count += now.count - before.count;
    gained.times.running_ns += times.running_ns;
    gained.times.enabled_ns = std::max(gained.times.enabled_ns, times.enabled_ns);
  }
  if (gained.times.running_ns > 0) counter.starved_ns = 0;
  if (gained.times.is_starved()) counter.starved_ns += gained.times.enabled_ns;
  return gained;
}

/// Returns one event's total, and adds its values to `counts.per_cpu`.
double Counters::read_event(size_t index, Counts& counts) {
  const Event& event = events_[index];
  std::optional<double> sum;
  EventTimes covered;  // A site that got no turn is estimated from those that did.
  for (size_t site = 0; site < sites_.size(); ++site) {
    const std::optional<Reading> gained = advance(sites_[site].counters[index]);
    const double value = gained ? event.in_units(gained->times.scale(gained->count)) : kNotCounted;
    if (per_cpu_) counts.per_cpu[site].values.push_back(value);
    if (!gained) continue;
    covered.enabled_ns += gained->times.enabled_ns;
    if (gained->times.is_starved()) continue;
    covered.running_ns += gained->times.enabled_ns;
    sum = sum.value_or(0) + value;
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
  if (per_cpu_) {
    for (const Site& site : sites_) counts.per_cpu.push_back({.cpu = site.cpu});
  }
  for (size_t index = 0; index < events_.size(); ++index) {
    counts.values.push_back(read_event(index, counts));
    const bool blind = is_starved(index);
    if (blind && !said_blind_[index]) out.emplace_back(starved(kernel_, events_[index].name));
    said_blind_[index] = blind;
  }
  out.emplace_back(std::move(counts));
}

}  // namespace telltale::sensors
