#include <fmt/core.h>

#include <map>

#include "cli/shell.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;

/// Each command writes into the folder `out`, over what an earlier one left there.
class Faults : public Shell {
 protected:
  using Files = std::map<std::string, std::string>;

  void SetUp() override {
    const std::string data = source_path("tests/data");
    ASSERT_EQ(sh("mkdir out && cp '" + data + "/simulated.csv' t.csv && cp '" + data +
                 "/format-2-rules.model' m")
                  .code,
              0);
  }

  Files written() const {
    Files files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path("out"))) {
      const std::string name = entry.path().lexically_relative(scratch.path(""));
      if (entry.is_regular_file()) files[name] = read(name);
    }
    return files;
  }

  void restore(const Files& files) {
    std::filesystem::remove_all(scratch.path("out"));
    for (const auto& [name, bytes] : files) scratch.write(name, bytes);
  }

  /// The files that a command writes, and others of their names that stand for older ones.
  std::pair<Files, Files> new_and_old(const std::string& command) {
    const Outcome outcome = sh(command);
    EXPECT_LT(outcome.code, 2) << outcome.err;
    const Files fresh = written();
    Files old = fresh;
    for (auto& [name, bytes] : old) bytes = "the older " + name;
    return {fresh, old};
  }

  bool can_trace() { return sh("strace -o /dev/null true").code == 0; }
  bool can_record() { return sh("telltale record -o trial -- true").code == 0; }

  /// Makes the first such system call go wrong, then the second, until the command makes no more.
  template <typename Check>
  void fail_each(const std::string& command, const std::string& call, const std::string& fault,
                 const Files& old, const Check& check) {
    for (int count = 1;; ++count) {
      restore(old);
      const Outcome outcome =
          sh(fmt::format("strace -o calls -e trace=/^{0} -e inject=/^{0}:{1}:when={2} {3}; exit $?",
                         call, fault, count, command));
      const std::string calls = read("calls");
      if (calls.find("INJECTED") == std::string::npos &&
          calls.find("killed by") == std::string::npos) {
        return;
      }
      SCOPED_TRACE(fmt::format("{} at {} number {}: {}", fault, call, count, command));
      check(outcome);
      ++faults_made;
    }
  }

  int faults_made = 0;
};

const std::string kExportCommand = "telltale export -m e --to c -o out";
const std::string kExportable = "telltale train t.csv -o e --kind oner --for export";

TEST_F(Faults, ALimitOnFileSizeIsAnErrorThatChangesNothing) {
  ASSERT_EQ(sh(kExportable).code, 0);
  for (const std::string& command : std::vector<std::string>{
           "telltale train t.csv --kind oner -o out/m", kExportCommand,
           "telltale simulate -o out --programs savat --runs 1 --tests 1 --sample-rate 150k",
           "telltale eval -m m t.csv --report out/r.html",
           "telltale explain -m m t.csv --report out/r.html --perfetto out/p.json"}) {
    restore({{"out/other", "kept"}});
    const Files old = new_and_old(command).second;
    restore(old);
    const Outcome outcome = sh("(ulimit -f 1; " + command + " >/dev/null)");
    EXPECT_EQ(outcome.code, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("cannot write: File too large")) << command;
    EXPECT_EQ(written(), old) << command;
  }
  EXPECT_EQ(sh("ulimit -f 1; telltale export -m e --to c -o new/deep").code, 2);
  EXPECT_FALSE(std::filesystem::exists(scratch.path("new")));
}

TEST_F(Faults, AFullDiskAtAnyStepLeavesTheOlderFiles) {
  if (!can_trace()) GTEST_SKIP() << "strace cannot run here";
  ASSERT_EQ(sh(kExportable).code, 0);
  const auto files = new_and_old(kExportCommand);
  for (const char* call : {"fsync", "link", "rename"}) {
    fail_each(kExportCommand, call, "error=ENOSPC", files.second, [&](const Outcome& outcome) {
      EXPECT_EQ(outcome.code, 2);
      EXPECT_THAT(outcome.err, HasSubstr("No space left on device"));
      EXPECT_EQ(written(), files.second);
    });
  }
  EXPECT_GE(faults_made, 2 * files.first.size());
}

TEST_F(Faults, AKillAtAnyStepNeverMixesTwoExports) {
  if (!can_trace()) GTEST_SKIP() << "strace cannot run here";
  ASSERT_EQ(sh(kExportable).code, 0);
  const auto files = new_and_old(kExportCommand);
  for (const char* call : {"fsync", "link", "rename", "unlink"}) {
    fail_each(kExportCommand, call, "signal=KILL", files.second, [&](const Outcome&) {
      size_t fresh = 0;
      size_t old = 0;
      size_t aside = 0;
      for (const auto& [name, bytes] : written()) {
        const size_t ending = name.find(".old-");
        const bool is_old = bytes == "the older " + name.substr(0, ending);
        if (!is_old) {
          EXPECT_EQ(bytes, files.first.at(name));
        }
        ++(ending != std::string::npos ? aside : is_old ? old : fresh);
      }
      EXPECT_TRUE(fresh == 0 || old == 0);
      EXPECT_TRUE(fresh == files.first.size() || old + aside == files.first.size());
    });
  }
  EXPECT_GE(faults_made, 4 * files.first.size());
}

TEST_F(Faults, CtrlCAtAnyStepLeavesOneWholeSetAndNothingElse) {
  if (!can_trace()) GTEST_SKIP() << "strace cannot run here";
  for (const std::string command : {"telltale train t.csv -o out/e --kind oner --for export",
                                    "telltale export -m e --to c -o out"}) {
    const auto files = new_and_old(command);
    for (const char* call : {"fsync", "link", "rename"}) {
      fail_each(command, call, "signal=TERM", files.second, [&](const Outcome&) {
        EXPECT_THAT(written(), ::testing::AnyOf(files.first, files.second));
      });
    }
    ASSERT_EQ(sh("[ -e e ] || mv out/e e").code, 0);
  }
  EXPECT_GE(faults_made, 10);
}

TEST_F(Faults, ASetOfMoreFilesThanDescriptorsIsWritten) {
  EXPECT_EQ(sh("ulimit -n 16; taskset -c $(awk '/Cpus_allowed_list/ { print $2 + 0 }' "
               "/proc/self/status) telltale simulate -o out --programs savat --runs 3 --tests 2 "
               "--sample-rate 150k")
                .code,
            0);
  EXPECT_EQ(written().size(), 2 * 7 + 3);
}

TEST_F(Faults, AReportGoesToADeviceAndAddsToARedirectedFile) {
  EXPECT_THAT(sh("telltale eval -m m t.csv --report /dev/full").err, HasSubstr("No space left"));
  sh("echo precious >log; telltale eval -m m t.csv --report /dev/stdout >>log");
  EXPECT_THAT(read("log"), ::testing::AllOf(::testing::StartsWith("precious"), HasSubstr("<html")));
}

TEST_F(Faults, AnInterruptedRecordingReadsUpToTheCutBesideTheOlderOne) {
  if (!can_record()) GTEST_SKIP() << "perf events are not allowed here";
  const std::string record = "telltale record -o out/r -e task-clock -I 10 -- sha256sum /dev/zero";
  const std::string killed = record + R"( &
    until [ $(cat out/$cut 2>/dev/null | grep -c '^."counts"') -ge 3 ]; do sleep 0.02; done
    kill -9 $!; wait)";
  Files before;
  for (const auto& [cut, command] : {std::pair<std::string, std::string>{"r", killed},
                                     {"r.partial", killed},
                                     {"r.partial-2", "ulimit -f 64; " + record}}) {
    sh(fmt::format("cut={}\n{}", cut, command));
    const auto run = sh("telltale inspect --json out/" + cut).json()["runs"][0];
    EXPECT_GE(run["samples"], 2) << cut;
    EXPECT_THAT(run["cut_short"].get<std::string>(), HasSubstr("cut short")) << cut;
    before["out/" + cut] = read("out/" + cut);
    EXPECT_EQ(written(), before) << cut;
  }
  ASSERT_EQ(sh("telltale record -o out/r -- true").code, 0);
  EXPECT_EQ(written().size(), before.size());
}

}  // namespace
}  // namespace telltale::testing
