#include <fmt/core.h>

#include <cmath>

#include "cli/shell.h"
#include "support/simulated.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Command : public Shell {
 protected:
  void SetUp() override {
    scratch.write("train.csv", Simulation{}.csv());
    scratch.write("new.csv", Simulation{.programs = 4, .seed = 2}.csv());
    ASSERT_EQ(
        sh("grep -E '^(run|p0r0),' new.csv >good.csv; grep -E '^(run|p1r0),' new.csv >bad.csv")
            .code,
        0);
  }
};

TEST_F(Command, ScanExitsWithTheWorstVerdict) {
  ASSERT_EQ(sh("telltale train train.csv -o m; cut -d, -f1-5,8 good.csv >blind.csv").code, 0);
  EXPECT_EQ(sh("telltale scan -m m good.csv").code, 0);
  EXPECT_EQ(sh("gzip <bad.csv | telltale scan -m m -").code, 1);
  EXPECT_EQ(sh("telltale scan -m m good.csv blind.csv").code, 3);
  EXPECT_EQ(sh("telltale scan -m m bad.csv blind.csv").code, 1);
  const Outcome mixed = sh("telltale scan -m m absent.csv bad.csv");
  EXPECT_EQ(mixed.code, 2);
  EXPECT_THAT(mixed.out, HasSubstr("malicious"));
  EXPECT_EQ(sh("telltale scan -m m good.csv >/dev/full").code, 2);
}

TEST_F(Command, AModelOfDurationAloneAsksForAnEventThatRunsHave) {
  std::string table = "run,label,time,branch-misses,cycles\n";
  for (int run = 0; run < 20; ++run) {
    for (int row = 1; row <= 2 + run % 2; ++row) {
      table +=
          fmt::format("r{},{},{},{},{}\n", run, run % 2, row, run == 1 ? "5" : "", 8 << run / 2);
    }
  }
  scratch.write("lengths.csv", table);
  ASSERT_THAT(sh("telltale train lengths.csv -o m --kind tree --window 0").out,
              HasSubstr("duration in s >"));
  EXPECT_THAT(sh("telltale scan -m m lengths.csv").out, HasSubstr(" 0 unknown"));
}

TEST_F(Command, SaysWhyAndWhenWithEitherScope) {
  for (const std::string flags :
       {"--window 0", "--for live", "--for export --kind logistic --window 1"}) {
    const auto finding =
        sh("telltale train train.csv -o m " + flags + " >log && telltale scan -m m bad.csv --json")
            .json();
    EXPECT_EQ(finding["run"], "p1r0");
    EXPECT_EQ(finding["verdict"], "malicious") << flags;
    EXPECT_THAT(finding["reasons"][0]["feature"].get<std::string>(), HasSubstr("cache-misses"));
    EXPECT_NEAR(finding["where"][0]["start_s"].get<double>(), 2, 0.31) << flags;
    EXPECT_NEAR(finding["where"][0]["end_s"].get<double>(), 4, 0.31) << flags;
  }
}

TEST_F(Command, ContributionsAddUpToTheScoreOfAWholeRun) {
  const auto finding =
      sh("telltale train train.csv -o m --window 0 >log; telltale scan -m m bad.csv --json").json();
  double sum = finding["baseline"].get<double>() + finding["other_contributions"].get<double>();
  for (const auto& reason : finding["reasons"]) sum += reason["contribution"].get<double>();
  EXPECT_NEAR(1 / (1 + std::exp(-sum)), finding["score"].get<double>(), 1e-5);
}

TEST_F(Command, ShowsATreesPathAndEachWindow) {
  scratch.write("rows.csv", Simulation{.label_each_row = true}.csv());
  ASSERT_EQ(sh("telltale train rows.csv -o m --kind tree --window 1").code, 0);
  EXPECT_THAT(sh("telltale scan -m m bad.csv").out, ::testing::ContainsRegex("if +.*cache-misses"));
  const auto windows = sh("telltale scan -m m --windows --json bad.csv").lines();
  ASSERT_EQ(windows.size(), 60U);
  for (size_t i = 0; i < windows.size(); ++i) {
    EXPECT_NEAR(windows[i]["start_s"].get<double>(), 0.1 * i, 1e-6);
    EXPECT_EQ(windows[i]["verdict"], i >= 20 && i < 40 ? "malicious" : "benign");
  }
}

TEST_F(Command, NamesTheBehaviour) {
  scratch.write("two.csv", Simulation{.programs = 32, .two_behaviours = true}.csv());
  scratch.write("new.csv", Simulation{.programs = 4, .two_behaviours = true, .seed = 2}.csv());
  const auto findings =
      sh("telltale train two.csv -o m >log; telltale scan -m m new.csv --json").lines();
  EXPECT_FALSE(findings.at(0).contains("behaviour"));
  EXPECT_EQ(findings.at(2)["behaviour"], "cache");
  EXPECT_EQ(findings.at(6)["behaviour"], "branch");
}

TEST_F(Command, RestrictsFeaturesToThePurpose) {
  const auto model =
      sh("telltale train train.csv -o m --for export >log; telltale inspect m --json").json();
  EXPECT_EQ(model["scope"], "window");
  EXPECT_EQ(model["causal"], true);
  EXPECT_EQ(model["exact"], true);
}

TEST_F(Command, LearnsFromOneLongRunOfEachClass) {
  scratch.write("two.csv",
                Simulation{.programs = 2, .rows = 400, .burst_begin = 0, .burst_end = 400}.csv());
  const auto result = sh("grep -v r1, two.csv | telltale eval - --kind tree --json").json();
  EXPECT_EQ(result["split"], "time");
  EXPECT_EQ(result["balanced_accuracy"], 1);
}

TEST_F(Command, IgnoresNamesAndIds) {
  EXPECT_EQ(sh(R"(telltale train train.csv -o a &&
                  awk -F, -v OFS=, 'NR == 1 {print $0, "pid"; next}
                      {$1 = $4 $1; $2 = "x" $2; $5 += 1024; print $0, ($4 == "benign") ? 7 : 9000}' \
                      CONVFMT=%.1f train.csv >named.csv &&
                  telltale train named.csv -o b &&
                  telltale inspect a >a.txt && telltale inspect b | cmp - a.txt)")
                .code,
            0);
}

TEST_F(Command, EvalReportsEveryFigureWithItsInterval) {
  const auto result = sh("telltale eval train.csv --kind logistic --json").json();
  EXPECT_EQ(result["split"], "program");
  EXPECT_EQ(result["programs"].size(), 24U);
  for (const char* key :
       {"balanced_accuracy", "recall", "precision", "f1", "auc", "recall_at_1pct_fpr"}) {
    EXPECT_EQ(result[key], 1) << key;
    EXPECT_EQ(result["intervals"][key].size(), 2U) << key;
  }
  EXPECT_EQ(sh("telltale eval train.csv --kind tree --split site --json").json()["folds"].size(),
            3U);
}

TEST_F(Command, KeepsNamesFromSteeringTheTerminal) {
  ASSERT_EQ(sh(R"(telltale train train.csv -o m; sed 's/p1r0/\x1b[2J\xff/' bad.csv >odd.csv)").code,
            0);
  for (const char* command :
       {"scan -m m", "scan -m m --json", "scan -m m --windows", "inspect", "inspect --json"}) {
    const Outcome outcome = sh(std::string("telltale ") + command + " odd.csv");
    EXPECT_THAT(outcome.out, HasSubstr("[2J")) << command;
    EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b"))) << command;
  }
}

TEST_F(Command, LeavesAnOldModelAloneWhenTrainingFails) {
  scratch.write("m", "precious");
  EXPECT_EQ(sh("telltale train good.csv -o m").code, 2);
  EXPECT_EQ(sh("(trap '' XFSZ; ulimit -f 1; telltale train train.csv -o m)").code, 2);
  EXPECT_EQ(read("m"), "precious");
  EXPECT_EQ(sh("ls -a | grep tmp").out, "");
}

TEST_F(Command, RefusesBadInputClearlyAndNeverCallsItBenign) {
  ASSERT_EQ(sh("telltale train train.csv -o m --window 0").code, 0);
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {": >f; telltale scan -m m f", 2, "empty"},
      {"telltale scan -m m /bin/true", 2, "/bin/true"},
      {"head -c -12 good.csv >f; telltale scan -m m f", 2, "f:61: expected 8 columns"},
      {"head -9 good.csv >f; telltale scan -m m f", 3, "the run lasts 0.8 s"},
      {"cut -d, -f1-6,8 good.csv >f; telltale scan -m m f", 3, "needs: cache-misses"},
      {"sed 1s/misses/misses:u/g good.csv >f; telltale scan -m m f", 3, "user mode only"},
      {"awk -F, -v OFS=, 'NR > 20 {$7 = \"\"} 1' good.csv >f; telltale scan -m m f", 3,
       "only 32% of the run"},
      {"cut -d, -f1-4,6- good.csv >f; telltale scan -m m f", 3, "no times"},
      {R"(awk -F, -v OFS=, 'NR > 30 {$5 += 100} 1' good.csv >f; telltale scan -m m f)", 3,
       "cover only"},
      {"awk -F, -v OFS=, 'NR > 1 {$6 = $7 = $8 = 0} 1' good.csv >f; telltale scan -m m f", 3,
       "reads zero"},
      {R"(awk -F, -v OFS=, '$1 == "p0r0" {$7 = ""} 1' train.csv | telltale train - -o n >log
          cut -d, -f1-6,8 bad.csv | telltale scan -m n -)",
       3, "needs: cache-misses"},
      {"telltale train train.csv -o n --ignore cache-mises", 2, "no column 'cache-mises'"},
      {"head -c 200 m >f; telltale scan -m f good.csv", 2, "cut short or damaged"},
      {"sed '1s/model 2/model 99/' m >f; telltale scan -m f good.csv", 2, "upgrade"},
      {"telltale scan -m good.csv good.csv", 2, "not a Telltale model"},
      {"grep -v malicious train.csv >f; telltale train f -o n", 2, "only one class"},
      {"grep -v benign train.csv >f; telltale eval f", 2, "only one class"},
      {"sed s/benign/clean/ train.csv >f; telltale train f -o n", 2, "--benign LABEL"},
      {"cut -d, -f1-3,5- train.csv >f; telltale train f -o n", 2, "has no label"},
      {"telltale train train.csv -o train.csv", 2, "its own input"},
      {"telltale train train.csv -o absent/n", 2, "absent/n: cannot write"},
      {"telltale train train.csv -o n --kind oak", 2, "use one of: extra-trees"},
      {"telltale eval train.csv --split colour", 2, "colour"},
      {"telltale trian", 2, "unknown command 'trian'"},
  };
  for (const auto& [script, code, message] : cases) {
    const Outcome outcome = sh(script);
    EXPECT_EQ(outcome.code, code) << script;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(message)) << script;
    EXPECT_THAT(outcome.out, Not(HasSubstr("benign"))) << script;
  }
}

TEST_F(Shell, JudgesUnseenBotnetTracesTheSameWithoutProbesOrNames) {
  SKIP_WITHOUT_SHARED();
  ASSERT_EQ(sh(R"(ln -s "$shared/data/zynq-botnets/hpc" . && mkdir bare &&
                  grep -v -- -1.txt "$shared/data/zynq-botnets/hpc.csv" >list.csv &&
                  telltale train list.csv -o m && for file in hpc/*-1.txt; do
                    sed -E '/ probe_/d; s/^.{16}/      innocent/; s/ [^ ]+\+0x/ anything+0x/' $file >bare/${file#hpc/}
                  done)")
                .code,
            0);
  const auto findings = sh("telltale scan -m m --json hpc/*-1.txt").lines();
  const auto disguised = sh("telltale scan -m m --json bare/*-1.txt").lines();
  ASSERT_EQ(findings.size(), 30U);
  ASSERT_EQ(disguised.size(), 30U);
  int right = 0;
  for (size_t i = 0; i < findings.size(); ++i) {
    const std::string run = findings[i]["run"];
    const bool benign = run.starts_with("hpc/ping") || run.starts_with("hpc/netstat");
    right += findings[i]["verdict"] == (benign ? "benign" : "malicious");
    EXPECT_EQ(disguised[i]["verdict"], findings[i]["verdict"]) << run;
    EXPECT_EQ(disguised[i].value("score", -1.0), findings[i].value("score", -1.0)) << run;
  }
  EXPECT_GE(right, 28);
}

}  // namespace
}  // namespace telltale::testing
