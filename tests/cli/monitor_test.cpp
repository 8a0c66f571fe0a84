#include <fmt/core.h>

#include "base/random.h"
#include "shell.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Monitors : public Shell {
 protected:
  /// A cell of the row of sim/test.csv that lists the capture.
  std::string cell(const std::string& path, size_t column) const {
    const std::string manifest = read("sim/test.csv");
    std::istringstream row(manifest.substr(manifest.find(path)));
    std::string text;
    for (size_t i = 0; i <= column; ++i) std::getline(row, text, ',');
    return text;
  }

  void expect_right_findings() {
    const Outcome scan = sh("telltale scan -m m --json sim/test.csv");
    EXPECT_EQ(scan.code, 1);
    ASSERT_EQ(scan.lines().size(), 16);
    for (const auto& finding : scan.lines()) {
      SCOPED_TRACE(finding.dump());
      const std::string path = finding["run"];
      EXPECT_EQ(finding["simulated"], true);
      ASSERT_EQ(finding["verdict"], cell(path, 1) == "benign" ? "benign" : "malicious");
      if (finding["verdict"] == "benign") continue;
      const auto& where = finding["where"][0];
      EXPECT_EQ(where["program"], cell(path, 2));
      EXPECT_LT(where["start_s"], std::stod(cell(path, 6)) + 0.01);
      EXPECT_GT(where["end_s"], std::stod(cell(path, 5)) - 0.01);
    }
  }

  void expect_blind_is_not_clean() {
    const std::string scan = " | telltale scan -m m --json --format cs16 --sample-rate 200k -";
    const std::string data = " sim/test/0001.sigmf-data";
    EXPECT_EQ(sh("cat" + data + scan).code, 0);
    for (const auto& [source, reason] : std::vector<std::pair<std::string, std::string>>{
             {"head -c 200002" + data, "cut short"},
             {"head -c 16000" + data, "none of the model's programs"},
             {fmt::format("(head -c 200000{0}; head -c 80000 /dev/zero; tail -c 200000{0})", data),
              "signal is missing"}}) {
      const Outcome outcome = sh(source + scan);
      EXPECT_EQ(outcome.code, 3) << source;
      EXPECT_THAT(outcome.out, HasSubstr(reason));
    }
    EXPECT_EQ(sh("telltale scan -m m --sample-rate 50k" + data).code, 3);
    EXPECT_EQ(sh("telltale scan" + data).code, 3);
  }

  void expect_graph_can_be_edited() {
    ASSERT_EQ(sh("telltale inspect m --save-graph g").code, 0);
    const std::string scan =
        " g >edited && telltale scan -m m --graph edited --report r.html "
        "sim/train/basicmath-1.sigmf-meta";
    const Outcome strict = sh(R"(sed 's/"next":\["3"\]/"next":[]/; s/"2"/"<b>"/')" + scan);
    EXPECT_THAT(strict.out, HasSubstr("basicmath: illegal transition from state '<b>' to '3'"));
    EXPECT_THAT(read("r.html"), AllOf(HasSubstr("data:image/png"), HasSubstr("State timeline"),
                                      HasSubstr("Simulated"), Not(HasSubstr("'<b>"))));
    EXPECT_THAT(sh(R"(sed 's/\["3"\]/["9"]/')" + scan).err, HasSubstr("edited: unknown state '9'"));
  }
};

// One test, since all its parts need the same training.
TEST_F(Monitors, FollowSimulatedCoresFromTrainingToReport) {
  ASSERT_EQ(sh("telltale simulate -o sim --programs basicmath,savat --runs 4 --tests 8 --cores 2 "
               "--sample-rate 200k")
                .code,
            0);
  const Outcome trained = sh("telltale train sim/train.csv -o m --restarts 1 --json");
  ASSERT_EQ(trained.code, 0) << trained.err;
  const auto savat = trained.json()["programs"][1]["states"];
  EXPECT_EQ(savat[1]["next"].size(), 2);
  EXPECT_NEAR(savat[0]["loop_hz"], 20000, 200);

  expect_right_findings();
  expect_blind_is_not_clean();
  expect_graph_can_be_edited();
  const auto figures = sh("telltale eval -m m sim/test.csv --json").json();
  EXPECT_EQ(figures["balanced_accuracy"], 1);
  EXPECT_EQ(figures["program_accuracy"], 1);

  const Outcome watched =
      sh("cat sim/test/0002.sigmf-data | telltale watch -m m --json --format cs16 --sample-rate "
         "200k -");
  EXPECT_EQ(watched.code, 1);
  EXPECT_LT(watched.lines().at(0)["alarm_s"], std::stod(cell("test/0002", 6)) + 0.1);
  EXPECT_THAT(sh("telltale scan -m m --windows sim/test/0002.sigmf-meta").out,
              AllOf(HasSubstr("malicious"), HasSubstr("savat:2")));
  EXPECT_THAT(sh("head -c 9000 m >cut; telltale inspect cut").err, HasSubstr("checksum"));
}

TEST_F(Monitors, DiscoverStatesWithoutAnnotations) {
  const Outcome trained =
      sh("telltale simulate -o sim --programs savat --runs 3 --tests 0 --sample-rate 150k >&2 &&"
         "telltale train sim -o m --discover --restarts 1 --json");
  ASSERT_EQ(trained.code, 0) << trained.err;
  const auto states = trained.json()["programs"][0]["states"];
  ASSERT_EQ(states.size(), 4);
  EXPECT_EQ(states[1]["next"].size(), 2);
  EXPECT_NEAR(states[1]["loop_hz"], 25000, 250);
}

TEST_F(Monitors, FollowPhasesInCounts) {
  Random random(1);
  const auto write = [&](const std::string& name, std::string_view phases) {
    std::string table = "time,instructions,branches\n";
    int row = 0;
    for (const char phase : phases) {
      for (int i = 0; i < 20; ++i) {
        table += fmt::format("{},{:.0f},{:.0f}\n", ++row * 0.1,
                             (phase == 'b' ? 1e6 : 9e6) * (1 + 0.05 * random.uniform()),
                             (phase == 'c'   ? 1e5
                              : phase == 'x' ? 9e6
                                             : 1e6) *
                                 (1 + 0.05 * random.uniform()));
      }
    }
    scratch.write(name, table);
  };
  write("train.csv", "abcabcabc");
  write("benign.csv", "bcabc");
  write("skips.csv", "abcacab");
  write("foreign.csv", "abxcab");
  ASSERT_EQ(sh("telltale train train.csv -o m --kind marcnnet").code, 0);
  const auto findings = sh("telltale scan -m m --json benign.csv skips.csv foreign.csv").lines();
  ASSERT_EQ(findings.size(), 3);
  EXPECT_EQ(findings[0]["verdict"], "benign");
  EXPECT_EQ(findings[1]["behaviour"], "illegal-transition");
  EXPECT_NEAR(findings[2]["where"][0]["start_s"], 4, 0.11);
  EXPECT_NEAR(findings[2]["where"][0]["end_s"], 6, 0.11);
  EXPECT_EQ(sh("cut -d, -f1,2 benign.csv >less.csv; telltale scan -m m less.csv").code, 3);
}

TEST_F(Monitors, TellLostSamplesOfACurrentFromAForeignLevel) {
  Random random(1);
  const auto write = [&](const std::string& name, std::string_view levels) {
    std::string text;
    for (const char level : levels) {
      for (int i = 0; i < 1000; ++i)
        text += fmt::format("{:.4f}\n", (level - '0') * (1 + 0.01 * random.uniform()));
    }
    scratch.write(name, text);
  };
  write("train.txt", "121212121212");
  write("benign.txt", "121212");
  write("lost.txt", "1210212");
  write("foreign.txt", "1215212");
  ASSERT_EQ(sh("telltale train train.txt -o m --sample-rate 1k").code, 0);
  const auto findings =
      sh("telltale scan -m m --sample-rate 1k --json benign.txt lost.txt foreign.txt").lines();
  ASSERT_EQ(findings.size(), 3);
  EXPECT_EQ(findings[0]["verdict"], "benign");
  EXPECT_EQ(findings[1]["verdict"], "unknown");
  EXPECT_EQ(findings[2]["verdict"], "malicious");
}

TEST_F(Monitors, SayWhenThePapersFramesAreLongerThanTheStates) {
  const Outcome outcome =
      sh("telltale simulate -o sim --programs savat --runs 2 --tests 0 --sample-rate 300k >&2 &&"
         "telltale train sim -o m --paper-spectrum");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("a frame spans 0.139 s: too long"));
}

TEST_F(Monitors, FollowARealSupplyCurrent) {
  SKIP_WITHOUT_SHARED();
  const Outcome outcome = sh(R"(
    python3 -m zipfile -e $shared/formats/iq/raspberry-pi-current.zip . && tail -n +260001 raspberrypi2/* >later.txt
    head -260000 raspberrypi2/* >first.txt && telltale train first.txt -o m --sample-rate 1k >&2
    awk '{ print } NR == 101000 { for (i = 0; i < 2000; ++i) print 0.53 + 0.04 * sin(0.3 * i) }' later.txt >spliced.txt
    telltale explain -m m --sample-rate 1k --json later.txt spliced.txt)");
  const auto findings = outcome.lines();
  ASSERT_EQ(findings.size(), 2) << outcome.err;
  EXPECT_EQ(findings[0]["verdict"], "benign");
  // 17 repeats of sleep, marker, sleep and work.
  EXPECT_NEAR(findings[0]["states"].size(), 17 * 4, 15);
  EXPECT_NEAR(findings[1]["where"][0]["start_s"], 101, 0.2);
  EXPECT_NEAR(findings[1]["where"][0]["end_s"], 103, 0.2);
}

TEST_F(Monitors, ShowARealProcessorsSidebands) {
  SKIP_WITHOUT_SHARED();
  ASSERT_EQ(sh("telltale inspect $shared/formats/iq/processor-em-3des.cf32 --sample-rate 20M "
               "--report r.html")
                .code,
            0);
  EXPECT_THAT(read("r.html"), ::testing::ContainsRegex(R"((>\+2[56][0-9][.0-9]* kHz.*){3})"));
}

}  // namespace
}  // namespace telltale::testing
