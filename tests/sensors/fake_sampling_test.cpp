#include <cmath>

#include "fake_machine.h"

namespace telltale::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;

TEST_F(FakeMachine, CausesComeFirstAcrossCpus) {
  run();
  sample(0, {.pid = 101, .time = 30});
  sample(0, {.pid = 101, .time = 150'000'000});
  kernel.write(1, fork_record(10, 101, 101, kPid));
  kernel.write(1, mapping_record(20, 101, "/lib/late.so"));
  EXPECT_EQ(outline(poll()), "FMS");
  EXPECT_EQ(outline(poll()), "S") << "one stamped during the last poll waits for this one";
}

TEST_F(FakeMachine, AProcessEndsWithItsLastThread) {
  run();
  kernel.write(0, fork_record(1, kPid, 101, kPid));
  kernel.write(0, exit_record(2, kPid, kPid));
  EXPECT_EQ(outline(poll()), "");
  kernel.write(1, exit_record(3, kPid, 101));
  sensor->signal_command(SIGTERM);
  EXPECT_EQ(outline(poll()), "E");
  EXPECT_FALSE(running);
  EXPECT_EQ(sensor->exit_status(), 143);
}

TEST_F(FakeMachine, RunningProcessesAreIntroducedOnce) {
  kernel.add_process(2, {2}, "");
  kernel.add_process(7, {7}, kMaps);
  kernel.add_process(FakeKernel::kOwnPid, {FakeKernel::kOwnPid}, kMaps);
  start(Target::all_cpus());
  kernel.write(0, fork_record(1, 3, 3, 2));
  for (const pid_t pid : {0, 2, FakeKernel::kOwnPid, 7, 7, 99}) sample(0, {.pid = pid, .time = 2});
  sample(0, {.pid = 7, .time = 3, .registers = {}});
  const Observations seen = poll();
  ASSERT_EQ(outline(seen), "XMMSS");
  EXPECT_EQ(all<Exec>(seen)[0].name, "old");
  const Mapping code = all<Mapping>(seen)[0];
  EXPECT_EQ(std::tie(code.start, code.length, code.file_offset, code.inode, code.path),
            std::tuple(0x2000, 0x3000, 0x1000, 42, "/bin/old one"));
}

TEST_F(FakeMachine, AnUnreadableProcessIsSampledAndReported) {
  kernel.forbidden_files = {"/proc/7/task/7/maps"};
  start(Target::cgroup("web"));
  sample(0, {.pid = 7});
  EXPECT_EQ(outline(poll()), "XTS");
  kernel.files.erase("/cg/web/cgroup.procs");
  poll();
  EXPECT_FALSE(running) << "the cgroup was removed";
}

TEST_F(FakeMachine, LossesAreReportedAndRepaired) {
  run();
  kernel.write(0, fork_record(1, 101, 101, kPid));
  for (const Bytes& gap : {lost_record(2, 5), lost_record(3, 6), throttle_record(4)})
    kernel.write(0, gap);
  sample(0, {.pid = kPid, .time = 5});
  const Observations seen = poll();
  ASSERT_EQ(outline(seen), "FMMSTT");
  EXPECT_EQ(all<Trouble>(seen)[0].count, 11);
  EXPECT_EQ(all<Trouble>(seen)[1].kind, Trouble::Kind::kThrottled);
  poll(10s);
  EXPECT_EQ(all<Exit>(poll(10s)).at(0).pid, 101) << "its exit was among the lost records";
}

TEST_F(FakeMachine, ARingThatEndsFullMayHideALoss) {
  kernel.largest_ring = 2 * std::max(::getpagesize(), 16 << 10);
  run();
  const size_t bytes = kernel.rings.begin()->second.second.size() - ::getpagesize();
  for (size_t used = 64; used < bytes; used += 64) sample(0, {.pid = kPid});
  poll(1ms);
  poll(1ms);
  EXPECT_EQ(kernel.waited_on, 3) << "busy rings wake us";
  kernel.command_status = 0;
  EXPECT_EQ(all<Trouble>(poll(1ms)).at(0).kind, Trouble::Kind::kLost);
  EXPECT_EQ(kernel.waited_on, 1) << "quiet ones do not";

  kernel.largest_ring = 0;
  EXPECT_THAT(refusal(Target::all_cpus()), HasSubstr("perf_event_mlock_kb"));
}

TEST_F(FakeMachine, ACommandThatShedsItsEventsIsReported) {
  run();
  kernel.write(0, exit_record(1, kPid, kPid));
  poll(1s);
  EXPECT_THAT(all<Trouble>(poll(1s)).at(0).message, HasSubstr("set-user-ID"));
}

TEST_F(FakeMachine, AThreadBornDuringAttachIsCoveredOnce) {
  kernel.add_process(7, {7}, kMaps);
  kernel.refuse = [this](auto&, Place place) {
    if (place.tid == 7) kernel.add_process(7, {8}, kMaps);
    return 0;
  };
  start(Target::process(7));
  EXPECT_THAT(timer_cpus(), ElementsAre(0, 0, 1, 1));
}

TEST_F(FakeMachine, SampleCountsAreDeltasOfEachThreadOrCpu) {
  const auto second_deltas = [this] {
    sample(0, {.pid = kPid, .reading = {10, 10, 0, 100}});
    sample(0, {.pid = kPid, .tid = 101, .reading = {30, 20, 0, 130}});
    return all<TimerSample>(poll()).at(1).counts;
  };
  run({.sample_events = {"cycles"}});
  EXPECT_EQ(second_deltas()[0], 130);
  start(Target::all_cpus(), {.sample_events = {"cycles"}});
  const SampleCounts on_cpu = second_deltas();
  EXPECT_EQ(on_cpu[0], 60);
  EXPECT_THAT(on_cpu[1], IsNan());
}

TEST_F(FakeMachine, SampleEventsNeverStopTheTimerUnnoticed) {
  kernel.free_counters = 1;
  run({.sample_events = {"cycles", "branches"}});
  EXPECT_THAT(all<Trouble>(first).at(0).message, HasSubstr("branches is not counted"));
  EXPECT_EQ(counters().size(), 2) << "cycles, on each CPU";
  timers().at(0)->reading = {2, 1'000'000'000, 0, 0, 0};
  EXPECT_THAT(all<Trouble>(poll(1s)).at(0).message, HasSubstr("the timer's group"));
}

TEST_F(FakeMachine, AnOldKernelSamplesWithoutCounts) {
  kernel.refuse = [](auto& attr, auto) {
    return attr.inherit && (attr.sample_type & PERF_SAMPLE_READ) ? EINVAL : 0;
  };
  run({.sample_events = {"cycles"}});
  EXPECT_THAT(all<Trouble>(first).at(0).hint, HasSubstr("Linux 6.12"));
  sample(0, {.pid = kPid});
  EXPECT_THAT(all<TimerSample>(poll()).at(0).counts[0], IsNan());
  EXPECT_FALSE(check("counters per sample").ok);
}

TEST_F(FakeMachine, ACloseLookReplacesOrdinarySamplesAndKeepsTheirCounts) {
  run({.sample_events = {"cycles"}});
  EXPECT_FALSE(sensor->look_closely(7, 2000)) << "not ours to look at";
  kernel.time_ns = 10;
  ASSERT_TRUE(sensor->look_closely(kPid, 2000));
  const uint64_t dense = dense_timers().at(0)->id;
  kernel.time_ns = 20;
  sensor->look_away(kPid);
  EXPECT_TRUE(dense_timers().empty());

  sample(0, {.pid = kPid, .time = 5, .reading = {1, 1, 0, 1}});
  sample(0, {.pid = kPid, .time = 11, .reading = {2, 2, 0, 21}});
  sample(0, {.pid = kPid, .time = 12, .id = dense, .reading = {1, 1, 0}});
  sample(0, {.pid = kPid, .time = 13, .id = dense, .reading = {2, 2, 0}});
  sample(0, {.pid = kPid, .time = 25, .reading = {3, 3, 0, 321}});
  std::vector<std::string> kept;
  for (const auto& one : all<TimerSample>(poll())) {
    kept.push_back(fmt::format("{} {}", one.dense ? "dense" : "ordinary", one.counts[0]));
  }
  EXPECT_THAT(kept, ElementsAre("ordinary 1", "dense 20", "dense 0", "ordinary 300"));
}

TEST_F(FakeMachine, ACloseLookFollowsThreadsAndEndsWithThem) {
  run();
  ASSERT_TRUE(sensor->look_closely(kPid, 2000));
  kernel.write(0, fork_record(1, kPid, 101, kPid));
  poll();
  EXPECT_EQ(dense_timers().size(), 4);
  for (const pid_t tid : {kPid, 101}) kernel.write(0, exit_record(2, kPid, tid));
  poll();
  EXPECT_TRUE(dense_timers().empty());
}

}  // namespace
}  // namespace telltale::testing
