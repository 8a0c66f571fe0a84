#include <fmt/core.h>

#include "cli/shell.h"
#include "support/privileges.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;

/// All its page faults are those of grandchildren, each shorter than a tick.
const std::string kForks = "sh -c '(while :; do /bin/true; done) & sleep 0.4; kill $!'";

/// These count only for processes that they start, on the real kernel.
class InTheKernel : public Shell {
 protected:
  void SetUp() override { SKIP_WITHOUT_BPF(); }

  /// Exports a model, `m`, that takes many page faults for malice, into `out`.
  void export_model(const std::string& other_event = "task-clock") {
    std::string table = fmt::format("run,label,time,page-faults,{}\n", other_event);
    for (int run = 0; run < 8; ++run) {
      for (int row = 1; row <= 12; ++row) {
        table += fmt::format("r{},{},{},{},{}\n", run, run % 2, 0.02 * row,
                             run % 2 * 60 + (row + run) % 5, 0.25 * (1 + (row * 7 + run) % 60));
      }
    }
    scratch.write("t.csv", table);
    const Outcome made =
        sh("telltale train t.csv -o m --kind logistic --for export --window 2"
           " && telltale export -m m --to bpf -o out --vectors 1");
    ASSERT_EQ(made.code, 0) << made.err;
  }

  double total(const std::string& recording, const std::string& event) {
    return sh("telltale inspect --json " + recording).json()["runs"][0]["channels"][event]["total"];
  }
};

TEST_F(InTheKernel, FindsChildrenAndIgnoresStrangers) {
  export_model();
  const Outcome watched = sh("telltale watch -m m --bpf out --json --record r -- " + kForks);
  ASSERT_EQ(watched.code, 1) << watched.out << watched.err;
  EXPECT_THAT(watched.lines()[0]["reasons"][0]["feature"].get<std::string>(),
              HasSubstr("page-faults"));
  EXPECT_EQ(sh("telltale scan -m m --integer r").code, 1);

  const Outcome quiet =
      sh(kForks +
         " &\ntelltale watch -m m --bpf out --record q -- sleep 0.3; code=$?; wait; exit $code");
  EXPECT_LT(total("q", "page-faults"), 500) << quiet.err;

  const Outcome attached =
      sh("sh -c 'sleep 0.2; while :; do /bin/true; done' &\n"
         "telltale watch -m m --bpf out --duration 0.7 -p $!; code=$?; kill $!; exit $code");
  EXPECT_EQ(attached.code, 1) << attached.err;
  EXPECT_EQ(sh("sleep 5 &\ntelltale watch -m m --bpf out --duration 0.2 -p $!; code=$?; kill $!; "
               "exit $code")
                .code,
            0);
}

TEST_F(InTheKernel, CountsWhatInheritedCountersCount) {
  export_model();
  const std::string work =
      " -- sh -c 'for i in $(seq 100); do /bin/true; done; seq 300000 | sort --parallel=2 "
      ">/dev/null'";
  sh("telltale watch -m m --bpf out --record kernel" + work);
  sh("telltale record -F 0 -e page-faults,task-clock -o usual" + work);
  EXPECT_NEAR(total("kernel", "page-faults") / total("usual", "page-faults"), 1, 0.1);
  // Only the unit, since the time itself depends on the machine's load.
  EXPECT_NEAR(std::log10(total("kernel", "task-clock") / total("usual", "task-clock")), 0, 1);
}

TEST_F(InTheKernel, WatchesACgroupThatIsEmptyAtFirst) {
  export_model();
  const Outcome watched = sh(R"(
    group=$(awk '$3 == "cgroup2" { print $2; exit }' /proc/mounts)/telltale-test-$$
    [ -e "${group%/*}/cgroup.procs" ] && mkdir "$group" || exit 77
    telltale watch -m m --bpf out --cgroup "$group" --duration 0.2; echo "empty $?"
    sh -c "echo \$\$ > '$group/cgroup.procs'; while :; do /bin/true; done" &
    telltale watch -m m --bpf out --cgroup "$group" --duration 0.4; echo "busy $?"
    kill $!; wait
    for try in 1 2 3 4 5; do rmdir "$group" && break; sleep 0.1; done)");
  if (watched.code == 77) GTEST_SKIP() << "no cgroup can be made";
  EXPECT_THAT(watched.out, HasSubstr("empty 0")) << watched.err;
  EXPECT_THAT(watched.out, HasSubstr("busy 1")) << watched.err;
}

TEST_F(InTheKernel, AnEventThatIsNotCountedGivesUnknown) {
  export_model("context-switches:u");
  const Outcome watched = sh("telltale watch -m m --bpf out -- sleep 0.2");
  EXPECT_EQ(watched.code, 3) << watched.err;
  EXPECT_THAT(watched.out, HasSubstr("context-switches:u is not counted"));
}

TEST_F(InTheKernel, RefusesAnotherModelsObjectAndNamesMissingPrivileges) {
  export_model();
  const auto expect_refusal = [&](const std::string& script, const std::string& words) {
    const Outcome outcome = sh(script + " -- touch ran");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("ran")));
  };
  expect_refusal(
      "telltale train t.csv -o other --kind oner --for export; telltale watch -m other --bpf out",
      "another model");
  expect_refusal("telltale watch -m m --bpf nowhere", "no BPF export");
  expect_refusal("telltale watch -m m --bpf t.csv", "not a BPF object");
  expect_refusal("setpriv --bounding-set -bpf,-perfmon,-sys_admin telltale watch -m m --bpf out",
                 "setcap cap_bpf,cap_perfmon");
}

}  // namespace
}  // namespace telltale::testing
