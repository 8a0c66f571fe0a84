#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <set>
#include <thread>

#include "observed.h"
#include "sensors/doctor.h"
#include "sensors/events/known_work.h"
#include "sensors/events/opening.h"
#include "sensors/kernel/host.h"

// These watch only processes that they start. They wait for what they expect, however long a busy
// machine takes to produce it.

namespace telltale::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Not;

/// Debian assigns this id to no one, so no other process shares its allowance of locked memory.
constexpr uid_t kUnusedUser = 65'432;
constexpr char kBusyShell[] = "while :; do :; done";

template <typename Condition>
void poll_until(Sensor& sensor, Observations& seen, Condition is_enough) {
  while (!is_enough() && sensor.poll(10ms, seen)) continue;
}

Observations poll_to_end(Sensor& sensor) {
  Observations seen;
  poll_until(sensor, seen, [] { return false; });
  return seen;
}

std::set<pid_t> sampled_threads(const Observations& seen, bool dense = false) {
  std::set<pid_t> threads;
  for (const TimerSample& sample : all<TimerSample>(seen)) {
    if (sample.dense == dense) threads.insert(sample.tid);
  }
  return threads;
}

void expect_samples_in_known_code(const Observations& seen) {
  std::vector<Mapping> mappings;
  for (const Observation& observation : seen) {
    if (const auto* mapping = std::get_if<Mapping>(&observation)) mappings.push_back(*mapping);
    const auto* sample = std::get_if<TimerSample>(&observation);
    // During exec, the registers are still those of the program before.
    if (sample == nullptr || sample->in_kernel) continue;
    EXPECT_TRUE(std::ranges::any_of(
        mappings, [&](const Mapping& m) { return sample->address - m.start < m.length; }));
  }
}

/// A copy of this process with two busy threads. On `proceed` it starts a third, loads a library
/// and maps memory for generated code.
class Worker {
 public:
  Worker() {
    int ends[2];
    EXPECT_EQ(::pipe(ends), 0);
    const Descriptor orders(ends[0]);
    orders_ = Descriptor(ends[1]);
    pid_ = ::fork();
    if (pid_ == 0) work(orders.get());
    while (sensors::threads_of(sensors::linux_kernel(), pid_).size() < 3) ::usleep(1000);
  }
  ~Worker() {
    kill();
    ::waitpid(pid_, nullptr, 0);
  }

  pid_t pid() const { return pid_; }
  void proceed() { EXPECT_EQ(::write(orders_.get(), "!", 1), 1); }
  void kill() { ::kill(pid_, SIGKILL); }

 private:
  static void spin() {
    for (volatile bool forever = true; forever;) continue;
  }

  [[noreturn]] static void work(int orders) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::thread first(spin), second(spin);
    char order = 0;
    if (::read(orders, &order, 1) == 1 && ::dlopen("libresolv.so.2", RTLD_NOW) &&
        ::mmap(nullptr, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
      std::thread(spin).join();
    }
    ::_exit(1);
  }

  pid_t pid_;
  Descriptor orders_;
};

class RealKernel : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto attr = attributes_of(sensors::kDummyCode, sensors::Event::Mode::kUser);
    if (!kernel.open_event(attr, {.tid = 0}, -1)) GTEST_SKIP() << "perf events are forbidden here";
  }

  sensors::Kernel& kernel = sensors::linux_kernel();
};

void watch_a_shell(bool user_only) {
  Sensor sensor(Target::command({"sh", "-c", std::string("env true; ") + kBusyShell}),
                {.sample_hz = 1000,
                 .events = {"task-clock", "faults"},
                 .registers = true,
                 .user_only = user_only});
  Observations seen;
  poll_until(sensor, seen,
             [&] { return all<TimerSample>(seen).size() > 30 && !all<Exit>(seen).empty(); });
  sensor.signal_command(SIGTERM);
  while (sensor.poll(1h, seen)) continue;

  EXPECT_EQ(sensor.exit_status(), 128 + SIGTERM);
  EXPECT_TRUE(is_in_order(seen));
  EXPECT_GE(time_of(seen.front()), sensor.start_ns());
  EXPECT_EQ(all<Fork>(seen).at(0).parent_pid, sensor.command_pid());
  EXPECT_THAT(all<Exec>(seen), Contains(Field(&Exec::name, "true")));
  EXPECT_EQ(all<Exit>(seen).size(), 2);
  EXPECT_EQ(all<TimerSample>(seen).at(0).registers.size(), register_names().size());
  expect_samples_in_known_code(seen);
  double faults = 0;
  for (const Counts& interval : all<Counts>(seen)) faults += interval.values.at(1);
  EXPECT_GT(faults, 10);
  EXPECT_EQ(sensor.events()[1].name, sensor.sees_kernel() ? "page-faults" : "page-faults:u");
  if (user_only) {
    EXPECT_THAT(all<TimerSample>(seen), Not(Contains(Field(&TimerSample::in_kernel, true))));
  }
}

TEST_F(RealKernel, FollowsACommandAndItsChildren) {
  watch_a_shell(false);
  watch_a_shell(true);
}

TEST_F(RealKernel, WorksForAnOrdinaryUser) {
  if (::geteuid() != 0 || sensors::kernel_setting(kernel, "perf_event_paranoid") > 2) {
    GTEST_SKIP() << "needs root to give up, and perf_event_paranoid of at most 2";
  }
  const auto as_nobody = [this] {
    // With no locked memory of its own, it must fit in perf_event_mlock_kb.
    if (!kernel.set_limit(RLIMIT_MEMLOCK, {0, 0}) || ::setuid(kUnusedUser) != 0) ::_exit(2);
    ::prctl(PR_SET_DUMPABLE, 1);  // As after an exec.
    ::setenv("PATH", "/usr/bin:/bin", 1);
    watch_a_shell(false);
    ::_exit(HasFailure());
  };
  EXPECT_EXIT(as_nobody(), ::testing::ExitedWithCode(0), "");
}

TEST_F(RealKernel, ReportsHowACommandEnds) {
  Sensor sensor(Target::command({"sh", "-c", "exit 3"}), {.sample_hz = 0});
  EXPECT_THAT(outline(poll_to_end(sensor)), ::testing::MatchesRegex("XM+E"));
  EXPECT_EQ(sensor.exit_status(), 3);
  EXPECT_THAT(failure_of([] { Sensor(Target::command({"/no/such/program"}), {}); }),
              HasSubstr("/no/such/program: command not found"));
}

TEST_F(RealKernel, LeavesNothingBehind) {
  const size_t files = kernel.list_folder("/proc/self/fd").size();
  const pid_t pid = Sensor(Target::command({"sh", "-c", kBusyShell}), {}).command_pid();
  EXPECT_TRUE(sensors::threads_of(kernel, pid).empty());
  EXPECT_EQ(kernel.list_folder("/proc/self/fd").size(), files);
}

TEST_F(RealKernel, ASignalEndsTheWait) {
  Sensor sensor(Target::command({"sleep", "1000"}), {});
  const auto before = std::signal(SIGALRM, [](int) {});
  ::ualarm(5000, 5000);
  Observations seen;
  EXPECT_TRUE(sensor.poll(1h, seen));
  ::ualarm(0, 0);
  std::signal(SIGALRM, before);
}

TEST_F(RealKernel, ReportsAnOverflow) {
  Sensor sensor(Target::command({"sh", "-c", kBusyShell}),
                {.sample_hz = 20'000, .registers = true});
  Observations seen;
  const auto has_lost = [&] {
    return std::ranges::count(all<Trouble>(seen), Trouble::Kind::kLost, &Trouble::kind) > 0;
  };
  for (auto neglect = 200ms; !has_lost(); neglect *= 2) {
    std::this_thread::sleep_for(neglect);
    sensor.poll(0ms, seen);
    sensor.poll(60ms, seen);
  }
  EXPECT_TRUE(is_in_order(seen));
}

TEST_F(RealKernel, CoversOldAndNewThreadsAndCodeOfAProcess) {
  Worker worker;
  Sensor sensor(Target::process(worker.pid()), {.sample_events = {"task-clock"}});
  Observations seen;
  poll_until(sensor, seen, [&] { return sampled_threads(seen).size() >= 2; });
  EXPECT_EQ(describe_process(worker.pid()).executable, kernel.read_link("/proc/self/exe"));

  ASSERT_TRUE(sensor.look_closely(worker.pid(), 2000));
  worker.proceed();
  poll_until(sensor, seen, [&] {
    std::set<pid_t> threads = sampled_threads(seen, true);
    threads.erase(worker.pid());
    return threads.size() == 3;
  });
  sensor.look_away(worker.pid());
  poll_until(sensor, seen, [&] { return !all<TimerSample>(seen).back().dense; });
  worker.kill();
  poll_until(sensor, seen, [] { return false; });

  EXPECT_THAT(all<Mapping>(seen), Contains(Field(&Mapping::path, HasSubstr("libresolv"))));
  EXPECT_THAT(all<Mapping>(seen), Contains(Field(&Mapping::path, "")));
  EXPECT_THAT(outline(seen), Not(HasSubstr("F")));
  EXPECT_EQ(all<Exit>(seen).size(), 1);
  expect_samples_in_known_code(seen);
  // An old kernel says that it cannot count, and then gives no counts.
  const bool counts = all<Trouble>(seen).empty();
  EXPECT_TRUE(!counts || all<TimerSample>(seen).front().counts[0] > 0);
}

TEST_F(RealKernel, WatchesACgroupOfItsOwn) {
  const std::string mount = sensors::cgroup_mount(kernel);
  const std::string name = "/telltale-test-" + std::to_string(::getpid());
  if (::geteuid() != 0 || mount.empty() || ::mkdir((mount + name).c_str(), 0700) != 0) {
    GTEST_SKIP() << "cannot make a cgroup here";
  }
  EXPECT_EQ(failure_of([&] {
              Worker worker;
              Sensor sensor(Target::cgroup(name), {.events = {"faults"}, .sample_events = {"cs"}});
              ASSERT_TRUE(std::ofstream(mount + name + "/cgroup.procs")
                          << worker.pid() << std::flush);
              Observations seen;
              poll_until(sensor, seen, [&] { return sampled_threads(seen).size() >= 2; });
              EXPECT_EQ(all<Exec>(seen).size(), 1);
              EXPECT_EQ(all<Exec>(seen).at(0).pid, worker.pid());
              EXPECT_GE(all<TimerSample>(seen).back().counts[0], 0);
              expect_samples_in_known_code(seen);
            }),
            "no failure");
  ::rmdir((mount + name).c_str());
}

TEST_F(RealKernel, CountsInstructions) {
  if (cache_miss_events().empty()) GTEST_SKIP() << "this machine has no PMU";
  EXPECT_GT(count_known_work(kernel, find_event(kernel, "instructions", true)),
            sensors::kKnownWorkSteps);
}

}  // namespace
}  // namespace telltale::testing
