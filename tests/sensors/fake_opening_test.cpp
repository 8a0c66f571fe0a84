#include <cmath>
#include <csignal>

#include "fake_machine.h"

namespace telltale::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;

TEST_F(FakeMachine, OtherDenialsGetTheirOwnFix) {
  kernel.add_process(7, {7}, kMaps);
  kernel.refuse = [](auto&, Place place) { return place.tid == 7 ? EACCES : 0; };
  EXPECT_THAT(refusal(Target::process(7)), HasSubstr("run as its owner"));
  kernel.refuse = [](auto&, auto) { return EPERM; };
  kernel.files["/proc/self/status"] = "Seccomp:\t2\n";
  EXPECT_THAT(refusal(Target::command({"x"})), HasSubstr("--cap-add PERFMON"));
  kernel.files["/proc/sys/kernel/perf_event_paranoid"] = "3";
  EXPECT_THAT(refusal(Target::command({"x"})), HasSubstr("perf_event_paranoid=2"));
  EXPECT_FALSE(kernel.command_released);
}

TEST_F(FakeMachine, BadTargetsAndOptionsAreExplained) {
  kernel.add_process(7, {7, 8}, kMaps);
  const Target cpus = Target::all_cpus();
  EXPECT_THAT(refusal(Target::command({})), HasSubstr("no command"));
  EXPECT_THAT(refusal(Target::process(9)), HasSubstr("there is no process 9"));
  EXPECT_THAT(refusal(Target::process(8)), HasSubstr("watch its process, 7"));
  EXPECT_THAT(refusal(Target::cgroup("db")), HasSubstr("name a folder below /cg"));
  EXPECT_THAT(refusal(cpus, {.events = {"cylces"}}), HasSubstr("one of: cycles, "));
  EXPECT_THAT(refusal(cpus, {.events = {"sched:x"}}), HasSubstr("mount -t tracefs"));
  EXPECT_THAT(refusal(cpus, {.sample_hz = NAN}), HasSubstr("cannot sample"));
  EXPECT_THAT(refusal(cpus, {.interval_s = 0}), HasSubstr("cannot count"));
  EXPECT_THAT(refusal(cpus, {.sample_events = {9, "cs"}}), HasSubstr("at most 8"));
}

TEST_F(FakeMachine, EventsAreFoundByName) {
  kernel.files["/sys/kernel/tracing/events/sched/sched_switch/id"] = "321\n";
  kernel.vendor_events["L2_RQSTS:MISS"] = {PERF_TYPE_RAW, 0x3f24};
  run({.events = {"cpu-cycles:k", "LLC-store-misses:u", "r1c2", "sched:sched_switch",
                  "L2_RQSTS:MISS", "task-clock"}});
  std::vector<std::string> found;
  for (size_t i = 0; i < 5; ++i) {
    const perf_event_attr& attr = counters().at(i)->attr;
    found.push_back(fmt::format("{} {}/{:x}{}{}", sensor->events()[i].name, attr.type, attr.config,
                                attr.exclude_user ? " -u" : "", attr.exclude_kernel ? " -k" : ""));
  }
  EXPECT_THAT(found, ElementsAre("cycles:k 0/0 -u", "LLC-store-misses:u 3/10102 -k", "r1c2 4/1c2",
                                 "sched:sched_switch 2/141", "L2_RQSTS:MISS 4/3f24"));
  EXPECT_EQ(sensor->events()[5].unit, "ms");
}

TEST_F(FakeMachine, EventsThatDifferOnlyInAUnitMaskAreNotTakenForOne) {
  kernel.vendor_events["L2_LINES_IN:S"] = {PERF_TYPE_RAW, 0x2f1};
  kernel.vendor_events["L2_LINES_IN:I"] = {PERF_TYPE_RAW, 0x1f1};
  EXPECT_THROW(run({.events = {"L2_LINES_IN:S", "L2_LINES_IN:I"}}), Error);
}

TEST_F(FakeMachine, AnEventThatIsNamedTwiceIsCountedOnce) {
  run({.events = {"cycles", "cpu-cycles", "cycles:u", "cycles:k"}, .user_only = true});
  ASSERT_EQ(sensor->events().size(), 2);
  EXPECT_EQ(sensor->events()[1].name, "cycles:k");
  EXPECT_EQ(counters().size(), 2);
}

TEST_F(FakeMachine, WhatCannotBeCountedIsMissingAndSaidSo) {
  kernel.refuse = [](auto& attr, Place p) {
    return attr.exclude_kernel ? lacks_pmu(attr, p) : EACCES;
  };
  run({.events = {"cycles", "cs", "faults"}});
  EXPECT_FALSE(sensor->sees_kernel());
  EXPECT_EQ(sensor->events()[2].name, "page-faults:u");
  EXPECT_EQ(outline(first), "XTT");
  EXPECT_THAT(counts(), ElementsAre(IsNan(), IsNan(), 0));
}

TEST_F(FakeMachine, HybridCoresAreNotCountedTwice) {
  const std::string pmus = "/sys/bus/event_source/devices/";
  kernel.files.insert({{pmus + "cpu_atom/cpus", "0"},
                       {pmus + "cpu_atom/type", "10"},
                       {pmus + "cpu_core/cpus", "1"},
                       {pmus + "cpu_core/type", "4"}});
  run({.events = {"instructions"}});
  counters().at(0)->reading = {30, 100, 25};
  counters().at(1)->reading = {70, 100, 75};
  EXPECT_THAT(counts(), ElementsAre(100));
  counters().at(0)->reading = {30, 200, 25};
  counters().at(1)->reading = {220, 250, 225};
  EXPECT_THAT(counts(), ElementsAre(150)) << "the second was read 50 ns later";
  counters().at(0)->reading = {30, 300, 25};
  counters().at(1)->reading = {270, 300, 275};
  EXPECT_THAT(counts(), ElementsAre(50));
  counters().at(0)->reading = {30, 450, 25};
  counters().at(1)->reading = {370, 400, 375};
  EXPECT_THAT(counts(), ElementsAre(100)) << "the first was read 50 ns later";
  counters().at(0)->reading = {30, 500, 25};
  counters().at(1)->reading = {420, 500, 425};
  EXPECT_THAT(counts(), ElementsAre(100)) << "it waited for half of the time";

  start(Target::all_cpus(), {.events = {"instructions"}});
  ASSERT_EQ(counters().size(), 2);
  EXPECT_EQ(counters()[0]->attr.config, 10ULL << 32 | PERF_COUNT_HW_INSTRUCTIONS);
  counters()[0]->reading = {30, 100, 100};
  counters()[1]->reading = {70, 100, 50};
  EXPECT_THAT(counts(), ElementsAre(170));
}

/// Lists the events by number, as Arm's driver does those that the core has.
void add_arm_pmu(FakeKernel& kernel, const std::string& name, const std::string& cpus,
                 const std::vector<int>& events) {
  const std::string folder = "/sys/bus/event_source/devices/" + name;
  kernel.files.insert({{folder + "/cpus", cpus}, {folder + "/type", "8"}});
  for (const int event : events)
    kernel.files[fmt::format("{}/events/e{}", folder, event)] =
        fmt::format("event={:#06x}\n", event);
}

TEST_F(FakeMachine, ARawEventThatAnArmCoreLacksIsMissingThoughItOpens) {
  add_arm_pmu(kernel, "armv8_pmuv3", "0-1", {0x08, 0x11});
  kernel.vendor_events["L2D_CACHE_REFILL"] = {PERF_TYPE_RAW, 0x17};
  const std::vector<std::string> events = {"r8", "r17", "L2D_CACHE_REFILL", "r37", "r40"};
  run({.events = events, .sample_events = {"r17"}});
  EXPECT_THAT(counts(), ElementsAre(0, IsNan(), IsNan(), 0, 0)) << "an old kernel never lists r37";
  ASSERT_EQ(outline(first), "XTTT");
  EXPECT_THAT(all<Trouble>(first)[0].hint, HasSubstr("perf list"));

  kernel.files["/sys/bus/event_source/devices/armv8_pmuv3/caps/slots"] = "0x00000000\n";
  run({.events = events});
  EXPECT_THAT(counts(), ElementsAre(0, IsNan(), IsNan(), IsNan(), 0));
}

TEST_F(FakeMachine, BigAndLittleArmCoresCountBeforeLinux66) {
  kernel.files[kOnline] = "0-2";
  add_arm_pmu(kernel, "armv8_cortex_a53", "0-1", {0x08});
  add_arm_pmu(kernel, "armv8_cortex_a57", "2", {0x08, 0x17});
  kernel.refuse = [](auto& attr, auto) { return attr.config >> PERF_PMU_TYPE_SHIFT ? ENOENT : 0; };
  EXPECT_TRUE(check("hardware counters").ok);

  run({.events = {"instructions", "r17"}});
  std::vector<int> cpus;
  for (Opened* counter : counters()) {
    cpus.push_back(counter->place.cpu);
    counter->reading = {10, 90, 30};
  }
  EXPECT_THAT(cpus, ElementsAre(0, 1, 2));
  EXPECT_THAT(counts(), ElementsAre(30, IsNan())) << "the little cores lack r17";
}

TEST_F(FakeMachine, ACpuThatReturnsGetsNewEvents) {
  start(Target::all_cpus(), {.events = {"cycles"}, .interval_s = 1});
  const uint64_t old_id = timers().at(1)->id;
  kernel.files[kOnline] = "0";
  EXPECT_EQ(all<Trouble>(poll(1s)).at(0).message, "CPU 1 went offline");
  kernel.files[kOnline] = "0-1";
  poll(1s);
  EXPECT_NE(timers().at(1)->id, old_id);
  EXPECT_EQ(counters().size(), 2);
}

TEST_F(FakeMachine, EveryCallMayFail) {
  const auto open_files = [] {
    return sensors::linux_kernel().list_folder("/proc/self/fd").size();
  };
  const size_t before = open_files();
  for (const Target& target :
       {Target::command({"x"}), Target::process(kPid), Target::cgroup("web"), Target::all_cpus()}) {
    for (const int error : {EIO, EACCES, ESRCH}) {
      for (int call = 1; call == 1 || kernel.calls >= kernel.failing_call; ++call) {
        kernel = {};
        kernel.add_process(kPid, {kPid, 101}, kMaps);
        kernel.failing_call = call;
        kernel.failing_errno = error;
        failure_of([&] {
          start(target, {.events = {"cycles"}, .interval_s = 1, .sample_events = {"cs"}});
        });
        if (sensor) {  // Once it runs, nothing throws.
          kernel.write(0, exec_record(1, kPid, "x"));
          poll(1s);
          sensor->look_closely(kPid, 1000);
          kernel.files[kOnline] = "0,2";
          poll(1s);
          sensor.reset();
        } else {
          ASSERT_FALSE(kernel.command_released) << call;
        }
        ASSERT_EQ(open_files(), before) << call;
        ASSERT_TRUE(kernel.rings.empty() && !kernel.command_exists) << call;
      }
    }
  }
}

TEST_F(FakeMachine, DoctorTrustsCountersOnlyAfterAKnownLoop) {
  EXPECT_THAT(check("hardware counters").detail, HasSubstr("4 general counters"));
  kernel.refuse = [](auto& attr, auto) {
    return attr.type == PERF_TYPE_HARDWARE && attr.config == PERF_COUNT_HW_BRANCH_MISSES ? ENOENT
                                                                                         : 0;
  };
  EXPECT_THAT(check("hardware counters").detail, HasSubstr("4 counters are free"));
  kernel.trial_count = 0;
  EXPECT_THAT(check("hardware counters").detail, HasSubstr("counted 0 instructions"));
  kernel.free_counters = 0;
  EXPECT_THAT(check("hardware counters").detail, HasSubstr("never run"));
  kernel.refuse = lacks_pmu;
  EXPECT_THAT(check("hardware counters").fix, HasSubstr("virtual PMU"));
}

TEST_F(FakeMachine, DoctorHasAFixForEachFailure) {
  EXPECT_TRUE(check("system-wide").ok);
  EXPECT_TRUE(check("cgroups").ok);
  kernel.refuse = [](auto&, auto) { return EACCES; };
  kernel.files[kMaxRate] = "1000";
  kernel.descriptors = {50, 50};
  for (const Check& failed : diagnose_host(kernel)) {
    EXPECT_FALSE(failed.ok || failed.fix.empty()) << failed.name;
  }
}

TEST_F(FakeMachine, CacheMissEventsAreThoseThatCount) {
  kernel.vendor_events["L2D_CACHE_REFILL"] = {PERF_TYPE_RAW, 0x17};
  kernel.refuse = [](auto& attr, auto) {
    return attr.type == PERF_TYPE_HW_CACHE && attr.config == 0x10002 ? ENOENT : 0;
  };
  EXPECT_THAT(cache_miss_events(kernel), ElementsAre("L1-dcache-load-misses", "L2D_CACHE_REFILL",
                                                     "cache-misses", "instructions", "cycles"));
  kernel.refuse = lacks_pmu;
  EXPECT_TRUE(cache_miss_events(kernel).empty());
}

}  // namespace
}  // namespace telltale::testing
