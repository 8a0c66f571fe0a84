#include "sensors/doctor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "sensors/events/known_work.h"
#include "sensors/events/opening.h"
#include "sensors/events/trial.h"
#include "sensors/kernel/host.h"
#include "sensors/sampling/rate.h"
#include "sensors/sampling/timers.h"

namespace telltale {
namespace {

using namespace sensors;

constexpr size_t kMostCounters = 32;
/// Enough for a close look.
constexpr double kWantedHz = 4000;

// Each check returns what it found, or throws what is wrong with the fix as the hint.

void open_briefly(Kernel& kernel, Event::Mode mode, Place place) {
  perf_event_attr attr = attributes_of(kDummyCode, mode);
  attr.disabled = true;
  open_essential(kernel, attr, place);
}

std::string check_timer(Kernel& kernel) {
  const std::vector<int> cpus = online_cpus(kernel);
  Timers timers(kernel, {.mode = Event::Mode::kUser, .period_ns = period_ns_at(kWantedHz)},
                cpus.size());
  reserve_descriptors(kernel, 2 * cpus.size());
  for (const int cpu : cpus) timers.add({.tid = Place::kCallingThread, .cpu = cpu}, Start::kNow);
  std::vector<Record> records;
  const auto is_sample = [](const Record& record) {
    return std::holds_alternative<SampleRecord>(record.body);
  };
  for (int attempt = 0; attempt < 20; ++attempt) {
    do_known_work();
    for (const auto& [cpu, ring] : timers.rings()) ring->drain({}, records);
    if (std::ranges::any_of(records, is_sample)) return "samples arrive, with the program counter";
  }
  throw Error("the timer opens, but never fires", "use a kernel with CONFIG_HIGH_RES_TIMERS");
}

std::string check_kernel_mode(Kernel& kernel) {
  open_briefly(kernel, Event::Mode::kBoth, kSelf);
  return "time in system calls is measured too";
}

std::string check_all_cpus(Kernel& kernel) {
  const std::vector<int> cpus = online_cpus(kernel);
  open_briefly(kernel, Event::Mode::kUser, {.cpu = cpus.front()});
  return fmt::format("{} CPUs can be watched", cpus.size());
}

std::string check_cgroups(Kernel& kernel) {
  const std::string mount = cgroup_mount(kernel);
  const Descriptor root = kernel.open_folder(mount);
  if (!root) throw Error("none are mounted", "sudo mount -t cgroup2 none /sys/fs/cgroup");
  open_briefly(kernel, Event::Mode::kUser,
               {.cpu = online_cpus(kernel).front(), .cgroup_fd = root.get()});
  return fmt::format("those below {} can be watched", mount);
}

/// How many copies of the event run at once.
size_t counters_for(Kernel& kernel, const Event& event) {
  std::vector<Event> group = {event};
  while (group.size() <= kMostCounters &&
         try_together(kernel, group).outcome == Trial::Outcome::kRan) {
    group.push_back(event);
  }
  return group.size() - 1;
}

std::string check_hardware(Kernel& kernel) {
  const Event instructions = find_event(kernel, "instructions", true);
  const Trial trial = try_together(kernel, {&instructions, 1}, do_known_work);
  if (trial.outcome == Trial::Outcome::kUnsupported) {
    throw Error("this machine offers none; timer sampling does not need them",
                "in a virtual machine, turn on the virtual PMU (QEMU: -cpu host,pmu=on)");
  }
  if (trial.outcome == Trial::Outcome::kStarved) {
    throw Error("they open, but never run", starved(kernel, "").hint);
  }
  if (trial.counts.front() < kKnownWorkSteps) {
    throw Error(fmt::format("they counted {} instructions in a loop of more than {}",
                            trial.counts.front(), kKnownWorkSteps),
                "do not use them here: ask for a host or hypervisor that passes the PMU through");
  }
  // No processor has a fixed counter for this event, so each copy takes a general one.
  const Event general = find_event(kernel, "branch-misses", true);
  if (try_together(kernel, {&general, 1}).outcome == Trial::Outcome::kUnsupported) {
    return fmt::format(
        "{} counters are free and a known loop counts right, but some of the usual "
        "events are missing",
        counters_for(kernel, instructions));
  }
  return fmt::format("{} general counters are free, and a known loop counts right",
                     counters_for(kernel, general));
}

std::string check_tracepoints(Kernel& kernel) {
  const std::string folder = tracepoint_folder(kernel);
  const Event event = find_event(kernel, "sched:sched_switch", false);
  open_essential(kernel, attributes_of(event.variants.front().code, event.mode), kSelf);
  return fmt::format("listed in {}", folder);
}

std::string check_sample_reads(Kernel& kernel) {
  if (can_read_in_inherited_samples(kernel)) return "counts can be tied to a process";
  throw Error("only when watching a cgroup or all CPUs", "use Linux 6.12 or later");
}

std::string check_sample_rate(Kernel& kernel) {
  const double highest = highest_sample_hz(kernel);
  if (highest >= kWantedHz) return fmt::format("up to {} Hz", highest);
  throw Error(fmt::format("the kernel allows only {} Hz", highest),
              fmt::format("sudo sysctl kernel.perf_event_max_sample_rate={}", kWantedHz));
}

std::string check_locked_memory(Kernel& kernel) {
  const std::vector<int> cpus = online_cpus(kernel);
  const size_t bytes = Ring::preferred_bytes(cpus.size());
  reserve_descriptors(kernel, cpus.size());
  std::vector<std::unique_ptr<Ring>> rings;
  for (const int cpu : cpus) {
    rings.push_back(Ring::open(kernel, cpu, bytes));
    if (rings.back() && rings.back()->bytes() < bytes) throw short_of_locked_memory(kernel);
  }
  return fmt::format("room for a buffer of {} KiB on each CPU", bytes >> 10);
}

std::string check_descriptors(Kernel& kernel) {
  // A ring, a timer and a full group on each CPU.
  const size_t count = online_cpus(kernel).size() * (2 + kMaxSampleEvents);
  reserve_descriptors(kernel, count);
  return fmt::format("up to {} may be open; watching all CPUs takes about {}",
                     kernel.limit(RLIMIT_NOFILE).rlim_max, count);
}

constexpr struct {
  const char* name;
  std::string (*run)(Kernel&);
} kChecks[] = {
    {"timer sampling", check_timer},
    {"kernel mode", check_kernel_mode},
    {"system-wide", check_all_cpus},
    {"cgroups", check_cgroups},
    {"hardware counters", check_hardware},
    {"tracepoints", check_tracepoints},
    {"counters per sample", check_sample_reads},
    {"sample rate", check_sample_rate},
    {"locked memory", check_locked_memory},
    {"descriptors", check_descriptors},
};

}  // namespace

std::vector<Check> diagnose_host(Kernel& kernel) {
  std::vector<Check> checks;
  for (const auto& [name, run] : kChecks) {
    try {
      checks.push_back({name, true, run(kernel), ""});
    } catch (const Error& error) {
      checks.push_back({name, false, error.what(), error.hint()});
    }
  }
  return checks;
}

}  // namespace telltale
