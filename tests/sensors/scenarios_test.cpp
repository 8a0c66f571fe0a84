#include <cmath>
#include <fstream>
#include <sstream>

#include "fake_machine.h"
#include "support/files.h"

namespace telltale::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using ::testing::Not;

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
    SensorOptions options;
    for (int event = 0; event < std::stoi(row.at("events")); ++event)
      options.events.push_back(fmt::format("r{}", event));
    return refusal(Target::all_cpus(), options);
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

}  // namespace
}  // namespace telltale::testing
