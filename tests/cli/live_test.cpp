#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/shell.h"

namespace telltale::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

/// These watch only processes that they start, on the real kernel.
class Live : public Shell {
 protected:
  void SetUp() override {
    const Outcome trial = sh("telltale scan -- true");
    if (trial.code == 2 && trial.err.find("paranoid") != std::string::npos)
      GTEST_SKIP() << trial.err;
  }
};

const std::string kFlusher = "flush-reload-asm-O2";

TEST_F(Live, NamesTheLoopThatAddr2lineNames) {
  const Outcome outcome = sh("telltale scan --json -- sh -c 'true; " + kFlusher + " 3 0.1; true'");
  ASSERT_EQ(outcome.code, 1) << outcome.out << outcome.err;
  const auto finding = outcome.json();
  const auto& place = finding["where"][0];
  EXPECT_EQ(finding["behaviour"], "cache-timing");
  EXPECT_THAT(place["executable"].get<std::string>(), EndsWith(kFlusher));
  EXPECT_EQ(place["symbol"], "flush_reload_asm");
  const Outcome oracle = sh("addr2line -i -e '" + place["module"].get<std::string>() + "' " +
                            place["address"].get<std::string>() + " | tail -1");
  EXPECT_THAT(oracle.out, HasSubstr("flush_reload_asm.c:" + place["line"].dump()));
}

TEST_F(Live, TellsBehavioursFromTheirLookAlikes) {
  for (const auto& [program, expected] :
       std::vector<std::pair<std::string, std::string>>{{"prime-probe-array", "cache-timing"},
                                                        {"scan-blocking", "scanning"},
                                                        {"flood-sendto", "flooding"},
                                                        {"request-writes", "benign"},
                                                        {"transfer-local", "benign"},
                                                        {"persist-log", "benign"},
                                                        {"spin-wait", "benign"},
                                                        {"memory-chase", "benign"}}) {
    const auto finding = sh("telltale scan --json -- " + program + "-O2 1.5").json();
    EXPECT_EQ(finding.value("behaviour", finding["verdict"]), expected) << program;
  }
}

TEST_F(Live, FindsEachKindOfFloodInEitherModeAndNamesItsOwnFunction) {
  for (const std::string kind : {"writev", "drained", "refilled"}) {
    for (const std::string mode : {"", "--user-only"}) {
      const Outcome watched =
          sh(fmt::format("telltale watch --json --record r {} -- flood-{}-O2 1.5", mode, kind));
      ASSERT_EQ(watched.code, 1) << kind << mode << watched.out;
      const auto finding = sh("telltale scan --json r").json();
      EXPECT_EQ(finding["behaviour"], "flooding");
      EXPECT_EQ(finding["where"][0]["symbol"], "flood_" + kind) << mode;
      EXPECT_EQ(sh("telltale watch --json --replay r").out, watched.out);
    }
  }
}

TEST_F(Live, CallsHashingAnActivityAndKeepsTheCommandsOutputApart) {
  const Outcome outcome = sh("telltale scan --json -- sh -c 'head -c 600M /dev/zero | md5sum'");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.json()["activity"], "hashing");
  EXPECT_EQ(outcome.json()["severity"], "low");
  EXPECT_THAT(outcome.err, HasSubstr("  -\n"));
}

TEST_F(Live, WorksForAnOrdinaryUser) {
  if (geteuid() != 0) GTEST_SKIP() << "the other tests already run as one";
  const Outcome outcome =
      sh("chmod 755 . && cp $(which telltale " + kFlusher +
         ") . && "
         "setpriv --reuid=65534 --regid=65534 --clear-groups ./telltale scan -- ./" +
         kFlusher);
  if (outcome.code == 2 && outcome.err.find("paranoid") != std::string::npos)
    GTEST_SKIP() << outcome.err;
  EXPECT_EQ(outcome.code, 1) << outcome.err;
}

TEST_F(Live, ReplaysTheSameFindingsWithoutTheBinary) {
  const Outcome watched = sh("cp $(which " + kFlusher +
                             ") gone && telltale watch --json --record r -- "
                             "sh -c './gone 1; ./gone 1' secret-argument");
  ASSERT_EQ(watched.lines().size(), 2U) << watched.out;  // One for each incident.
  EXPECT_EQ(sh("rm gone; telltale watch --json --replay r").out, watched.out);

  const auto scanned = sh("telltale scan --json r").json();
  EXPECT_EQ(scanned["run"], "r");
  EXPECT_EQ(scanned["where"][0]["symbol"], "flush_reload_asm");
  EXPECT_THAT(read("r"), Not(HasSubstr("secret-argument")));
  EXPECT_EQ(sh("stat -c %a r").out, "600\n");
}

TEST_F(Live, ExplainsARecordingInOneLineWithTheVerdictOfScan) {
  const std::string command = " -- sh -c 'spin-wait-O2 0.3; " + kFlusher + " 1.5'";
  for (const std::string verb : {"record -o r", "watch --record r", "explain --record r"}) {
    sh(fmt::format("telltale {}{}", verb, command));
    const Outcome outcome = sh("telltale explain --json r --report h --folded f --perfetto p");
    ASSERT_EQ(outcome.lines().size(), 1U) << outcome.err;
    const auto found = outcome.json();
    const auto scanned = sh("telltale scan --json r").json();
    for (const char* key : {"run", "verdict", "score", "behaviour"})
      EXPECT_EQ(found[key], scanned[key]) << verb;
    EXPECT_EQ(found["where"][0]["symbol"], "flush_reload_asm");
    EXPECT_GT(found["where"][0]["start_s"], 0.25);
    EXPECT_EQ(found["functions"][0]["symbol"], "flush_reload_asm");
    EXPECT_GT(found["masking"]["top_ranked"], 10) << verb;
    EXPECT_EQ(found["signals"][9]["weight"], 0) << "noise is ranked";
    for (const char* file : {"h", "f", "p"}) EXPECT_THAT(read(file), HasSubstr("flush_reload_asm"));
  }
  EXPECT_EQ(sh("telltale explain --json --report h -- true").json()["verdict"], "benign");
}

TEST_F(Live, KeepsRegistersOnlyWhenAsked) {
  for (const std::string verb : {"record -o r", "watch --record r", "record --registers -o r"}) {
    sh(fmt::format("telltale {} -- {} 0.5", verb, kFlusher));
    EXPECT_EQ(sh("telltale inspect --json r").json()["runs"][0].contains("paired_trace"),
              verb.find("--registers") != std::string::npos);
  }
  EXPECT_EQ(sh("telltale record --registers -F 100 -o r -- true").code, 2);
}

TEST_F(Live, FollowsARunningProcessAndLeavesItRunning) {
  const Outcome outcome =
      sh(kFlusher + " 20 >started & telltale watch --json -p $! --duration 2; kill $!");
  EXPECT_EQ(outcome.code, 0) << "the stand-in was gone";
  EXPECT_EQ(outcome.lines().at(0)["verdict"], "malicious");
}

TEST_F(Live, ReadsAnInterruptedRecordingUpToTheCutAndNeverCallsItBenign) {
  ASSERT_EQ(sh("telltale record -o r -- spin-wait-O2 0.5 && telltale scan r").code, 0);
  const Outcome outcome = sh("head -c -300 r >cut; telltale scan cut");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.out, HasSubstr("cut short"));
  EXPECT_GT(sh("telltale inspect --json cut").json()["runs"][0]["samples"], 0);
}

TEST_F(Live, TrainsOnCountsAndThenJudgesCommandsByThem) {
  ASSERT_EQ(sh(R"(for i in 1 2 3; do
                    mkdir -p d/benign/spin$i d/churn/fork$i
                    telltale record -o d/benign/spin$i/r -e page-faults -I 20 -F 0 -- spin-wait-O2 0.4 &&
                    telltale record -o d/churn/fork$i/r -e page-faults -I 20 -F 0 --duration 0.4 -- \
                        sh -c 'while /bin/true; do :; done' || exit
                  done; telltale train d -o m --for live --kind tree)")
                .code,
            0);
  EXPECT_EQ(sh("telltale scan -m m -- spin-wait-O2 1").code, 0);
  for (const std::string verb : {"scan", "watch"}) {
    const Outcome outcome =
        sh("telltale " + verb + " -m m --json --duration 1 -- sh -c 'while /bin/true; do :; done'");
    EXPECT_EQ(outcome.lines().at(0)["behaviour"], "churn") << verb;
  }
}

TEST_F(Live, LearnsAMonotonicModelOfInstructionsThatPaddingDoesNotFool) {
  ASSERT_EQ(
      sh(R"(take() { mkdir -p d/$1/$2 && telltale record -F 4000 -o d/$1/$2/r -- $2-O2 0.2 $3; }
                  take benign spin-wait 0.5 && take benign persist-log && take benign memory-chase &&
                  take probe flush-reload-clock && take probe flush-reload-asm &&
                  telltale train d -o m --monotonic)")
          .code,
      0);
  EXPECT_THAT(sh("telltale inspect m").out, HasSubstr("no class of instruction speaks for"));
  EXPECT_EQ(sh("telltale scan -m m -- spin-wait-O2 0.5 0.1 padded").code, 0);
  const Outcome watched =
      sh("telltale watch -m m --json --record r -- " + kFlusher + " 2 0.1 padded");
  ASSERT_EQ(watched.code, 1) << watched.out << watched.err;
  const auto finding = sh("telltale scan -m m --json r").json();
  EXPECT_EQ(finding["where"][0]["symbol"], "flush_reload_asm");
  EXPECT_THAT(finding["reasons"][0]["feature"].get<std::string>(), EndsWith(" samples"));
}

TEST_F(Live, SaysWhatIsWrongWithATarget) {
  for (const auto& [script, message] : std::vector<std::pair<std::string, std::string>>{
           {"telltale scan -- no-such-program", "no-such-program"},
           {"telltale record -o r -e no-such-event -- true", "no-such-event"},
           {"telltale watch", "nothing to measure"},
           {"telltale watch -p 1 -- true", "more than one"},
           {"telltale record -o absent/r -- touch ran", "cannot write"}}) {
    const Outcome outcome = sh(script);
    EXPECT_EQ(outcome.code, 2) << script;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << script;
  }
  EXPECT_EQ(sh("ls").out, "");
}

}  // namespace
}  // namespace telltale::testing
