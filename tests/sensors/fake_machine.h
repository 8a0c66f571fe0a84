#pragma once

#include <gmock/gmock.h>

#include "fake_kernel.h"
#include "observed.h"
#include "sensors/doctor.h"

namespace telltale::testing {

using namespace std::chrono_literals;
using Opened = FakeKernel::Opened;
using sensors::Place;

inline constexpr pid_t kPid = FakeKernel::kCommandPid;
inline constexpr char kOnline[] = "/sys/devices/system/cpu/online";
inline constexpr char kMaxRate[] = "/proc/sys/kernel/perf_event_max_sample_rate";
inline constexpr char kMaps[] =
    "1000-2000 r--p 00000000 08:01 42   /bin/old one\n"
    "2000-5000 r-xp 00001000 08:01 42   /bin/old one\n"
    "7000-8000 rwxp 00000000 00:00 0 \n";

inline int lacks_pmu(const perf_event_attr& attr, Place /*place*/) {
  return attr.type == PERF_TYPE_SOFTWARE ? 0 : ENOENT;
}

class FakeMachine : public ::testing::Test {
 protected:
  void start(const Target& target, const SensorOptions& options = {}) {
    sensor.reset();
    sensor = std::make_unique<Sensor>(target, options, kernel);
  }

  /// Starts a command, and gets its exec out of the way.
  void run(const SensorOptions& options = {}) {
    start(Target::command({"x"}), options);
    kernel.add_process(kPid, {kPid}, kMaps);
    kernel.write(0, exec_record(kernel.time_ns, kPid, "x"));
    first = poll(0ms);
  }

  std::string refusal(const Target& target, const SensorOptions& options = {}) {
    return failure_of([&] { start(target, options); });
  }

  Observations poll(std::chrono::milliseconds wait = 100ms) {
    Observations out;
    running = sensor->poll(wait, out);
    EXPECT_TRUE(is_in_order(out));
    return out;
  }

  std::vector<double> counts() { return all<Counts>(poll()).at(0).values; }
  std::vector<Opened*> timers() {
    return kernel.events([](auto& e) { return e.attr.mmap2; });
  }
  std::vector<Opened*> dense_timers() {
    return kernel.events([](auto& e) { return e.attr.sample_period && !e.attr.mmap2; });
  }
  std::vector<Opened*> counters() {
    return kernel.events([](auto& e) { return e.attr.type != PERF_TYPE_SOFTWARE; });
  }

  std::vector<int> timer_cpus() {
    std::vector<int> cpus;
    for (const Opened* timer : timers()) cpus.push_back(timer->place.cpu);
    std::ranges::sort(cpus);
    return cpus;
  }

  /// From the ordinary timer of that CPU, unless the fields name another.
  void sample(int cpu, SampleFields fields) {
    if (fields.id == 0) fields.id = timers().at(cpu)->id;
    kernel.write(cpu, sample_record(fields, cpu));
  }

  Check check(const std::string& name) {
    const std::vector<Check> checks = diagnose_host(kernel);
    return *std::ranges::find(checks, name, &Check::name);
  }

  FakeKernel kernel;
  std::unique_ptr<Sensor> sensor;
  Observations first;
  bool running = true;
};

}  // namespace telltale::testing
