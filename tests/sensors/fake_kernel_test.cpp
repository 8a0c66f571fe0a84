#include <gmock/gmock.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <sstream>

#include "fake_kernel.h"
#include "observed.h"
#include "sensors/doctor.h"
#include "support/files.h"

namespace telltale::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using ::testing::Not;
using Opened = FakeKernel::Opened;
using sensors::Place;

constexpr pid_t kPid = FakeKernel::kCommandPid;
constexpr char kOnline[] = "/sys/devices/system/cpu/online";
constexpr char kMaxRate[] = "/proc/sys/kernel/perf_event_max_sample_rate";
constexpr char kMaps[] =
    "1000-2000 r--p 00000000 08:01 42   /bin/old one\n"
    "2000-5000 r-xp 00001000 08:01 42   /bin/old one\n"
    "7000-8000 rwxp 00000000 00:00 0 \n";

using Row = std::map<std::string, std::string>;

std::vector<Row> scenario(const std::string& name) {
  std::ifstream file(source_path("tests/sensors/scenarios/" + name + ".tsv"));
  std::string header;
  std::getline(file, header);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream names(header), values(line);
    rows.emplace_back();
    for (std::string column; names >> column;) values >> rows.back()[column];
  }
  return rows;
}

Words reading_in(const Row& row) {
  return {std::stoull(row.at("value")), std::stoull(row.at("time_enabled")),
          std::stoull(row.at("time_running"))};
}

int lacks_pmu(const perf_event_attr& attr, Place /*place*/) {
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

using Scenario = FakeMachine;

TEST_F(Scenario, RunningZero) {
  const auto rows = scenario("running-zero");
  run({.events = {"cycles"}});
  counters().at(0)->reading = reading_in(rows.at(0));
  EXPECT_THAT(counts(), ElementsAre(IsNan()));
  counters().at(0)->reading = reading_in(rows.at(1));
  EXPECT_THAT(counts(), ElementsAre(1000));
  EXPECT_THAT(counts(), ElementsAre(0)) << "a sleeping task does nothing";
}

TEST_F(Scenario, PerEventScale) {
  const auto rows = scenario("per-event-scale");
  run({.events = {rows.at(0).at("event"), rows.at(1).at("event")}});
  for (const size_t i : {0, 1}) counters().at(i)->reading = reading_in(rows[i]);
  EXPECT_THAT(counts(), ElementsAre(1000, 120));
}

TEST_F(Scenario, SilentlyBlind) {
  kernel.files["/proc/sys/kernel/nmi_watchdog"] = "1\n";
  run({.events = {"cache-misses"}});
  Observations seen;
  for (const Row& row : scenario("silently-blind")) {
    counters().at(0)->reading = reading_in(row);
    sensor->poll(100ms, seen);
  }
  ASSERT_EQ(outline(seen), "TCCC");
  EXPECT_EQ(all<Trouble>(seen)[0].kind, Trouble::Kind::kBlind);
  EXPECT_THAT(all<Trouble>(seen)[0].hint, HasSubstr("kernel.nmi_watchdog=0"));
  for (const Counts& interval : all<Counts>(seen))
    EXPECT_THAT(interval.values, ElementsAre(IsNan()));
}

TEST_F(Scenario, DescriptorLimit) {
  rlimit real = sensors::linux_kernel().limit(RLIMIT_NOFILE);
  if (real.rlim_max < 4096) GTEST_SKIP() << "this test needs 4096 descriptors";
  real.rlim_cur = real.rlim_max;
  sensors::linux_kernel().set_limit(RLIMIT_NOFILE, real);

  const auto attempt = [this](const Row& row) {
    kernel.files[kOnline] = fmt::format("0-{}", std::stoi(row.at("cpus")) - 1);
    kernel.descriptors = {std::stoul(row.at("soft_limit")), std::stoul(row.at("hard_limit"))};
    return refusal(Target::all_cpus(),
                   {.events = std::vector<std::string>(std::stoi(row.at("events")), "cycles")});
  };
  const auto rows = scenario("descriptor-limit");
  EXPECT_EQ(attempt(rows.at(0)), "no failure");
  EXPECT_EQ(counters().size(), 1536);
  EXPECT_GT(kernel.descriptors.rlim_cur, 1536 + 2 * 384);
  EXPECT_THAT(attempt(rows.at(1)), AllOf(HasSubstr("2368 file descriptors are needed"),
                                         HasSubstr("limit is 1024"), HasSubstr("--nofile=2368")));
}

TEST_F(Scenario, OfflineCpus) {
  const auto rows = scenario("offline-cpus");
  for (const Target& target : {Target::all_cpus(), Target::command({"x"})}) {
    kernel.files[kOnline] = rows.at(0).at("online");
    kernel.add_process(kPid, {kPid}, kMaps);
    start(target);
    EXPECT_THAT(timer_cpus(), ElementsAre(0, 1, 2, 4, 6));
    kernel.files[kOnline] = rows.at(1).at("online");
    const Trouble change = all<Trouble>(poll(10s)).at(0);
    EXPECT_EQ(change.kind, Trouble::Kind::kCpuChange);
    EXPECT_EQ(change.count, 3);
    EXPECT_THAT(timer_cpus(), ElementsAre(0, 1, 2, 3, 4, 6));
  }
}

TEST_F(Scenario, SampleRateLowered) {
  const auto rows = scenario("sample-rate-lowered");
  const SensorOptions options{.sample_hz = std::stod(rows.at(0).at("requested_hz"))};
  kernel.files[kMaxRate] = rows.at(0).at("perf_event_max_sample_rate");
  run(options);
  EXPECT_EQ(sensor->sample_hz(), 8000);
  EXPECT_EQ(outline(first), "X");

  const auto expect_lowered = [this](const Observations& seen) {
    EXPECT_EQ(all<Trouble>(seen).at(0).kind, Trouble::Kind::kRateLowered);
    EXPECT_EQ(all<Trouble>(seen).at(0).count, 5000);
    EXPECT_EQ(sensor->sample_hz(), 5000);
    EXPECT_EQ(timers().at(0)->attr.sample_period, 200'000);
  };
  kernel.files[kMaxRate] = rows.at(1).at("perf_event_max_sample_rate");
  expect_lowered(poll(1s));
  run(options);
  expect_lowered(first);
}

TEST_F(Scenario, ParanoidAndPerfmon) {
  kernel.files["/proc/self/exe"] = "/opt/telltale";
  kernel.refuse = [](auto&, Place place) { return place.tid == Place::kAny ? EACCES : 0; };
  const auto attempt = [this](const Row& row) {
    kernel.files["/proc/sys/kernel/perf_event_paranoid"] = row.at("paranoid");
    kernel.files["/proc/self/status"] =
        row.at("capability") == "none" ? "CapEff:\t0\n" : "CapEff:\t0000004000000000\n";
    return refusal(Target::all_cpus());
  };
  const auto rows = scenario("paranoid-and-perfmon");
  EXPECT_THAT(attempt(rows.at(0)),
              AllOf(HasSubstr("CAP_PERFMON"), HasSubstr("setcap cap_perfmon+ep /opt/telltale")));
  EXPECT_THAT(attempt(rows.at(1)), AllOf(HasSubstr("Debian and Ubuntu"), HasSubstr("paranoid=2"),
                                         Not(HasSubstr("PERFMON")), Not(HasSubstr("perfmon"))));
}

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

  start(Target::all_cpus(), {.events = {"instructions"}});
  ASSERT_EQ(counters().size(), 2);
  EXPECT_EQ(counters()[0]->attr.config, 10ULL << 32 | PERF_COUNT_HW_INSTRUCTIONS);
  counters()[0]->reading = {30, 100, 100};
  counters()[1]->reading = {70, 100, 50};
  const Counts interval = all<Counts>(poll()).at(0);
  EXPECT_THAT(interval.values, ElementsAre(170));
  EXPECT_THAT(interval.per_cpu.at(1).values, ElementsAre(140));
}

TEST_F(FakeMachine, ACpuThatReturnsGetsNewEvents) {
  start(Target::all_cpus(), {.events = {"cycles"}, .interval_s = 1});
  const uint64_t old_id = timers().at(1)->id;
  kernel.files[kOnline] = "0";
  EXPECT_EQ(all<Trouble>(poll(1s)).at(0).message, "CPU 1 went offline");
  kernel.files[kOnline] = "0-1";
  poll(1s);
  EXPECT_NE(timers().at(1)->id, old_id);
  EXPECT_EQ(all<Counts>(poll(1s)).at(0).per_cpu.size(), 2);
}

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
