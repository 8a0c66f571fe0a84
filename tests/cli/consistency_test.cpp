// What every command does alike.
#include <fmt/core.h>

#include "shell.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Commands : public Shell {
 protected:
  Commands() {
    std::string table = "run,label,cycles,branches\n";
    for (int run = 0; run < 40; ++run)
      table +=
          fmt::format("r{},{},{},{}\n", run, run % 2, 1000 + run % 2 * 500 + run, 70 + run % 7);
    scratch.write("t.csv", table);
    scratch.write("two.csv", "run,cycles,branches\nquiet,1010,70\nbusy,1520,70\n");
  }
};

TEST_F(Commands, HaveHelpThatFitsAndHoldsNoMarksOfTheParser) {
  for (const char* command : {"scan", "explain", "train", "eval", "compare", "robustness", "export",
                              "simulate", "inspect"}) {
    const std::string help = sh(fmt::format("telltale {} --help", command)).out;
    EXPECT_THAT(help, AllOf(HasSubstr("--json"), Not(HasSubstr("Excludes")), Not(HasSubstr("{"))));
    std::istringstream lines(help);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 106) << line;
    const std::string_view name = command;
    EXPECT_EQ(help.find("\n                                marcnnet ") != std::string::npos,
              name == "train" || name == "eval")
        << name;
  }
}

TEST_F(Commands, NameTheFlagAndItsChoicesWhenAValueIsWrong) {
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {"--window x", "--window: 'x' is not a whole number from 0"},
           {"--benign-only --false-positive-rate nan", "'nan' is not a number from 0 to 0.4"},
           {"--for speed", "unknown --for 'speed'\nhint: use one of: offline, live, export"},
           {"--mode all", "unknown --mode 'all'\nhint: use one of: counters, trace, both"},
           {"--kind positive-weights", "add --monotonic"}}) {
    const Outcome outcome = sh("telltale train t.csv -o m " + flags);
    EXPECT_EQ(outcome.code, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(sh("telltale robustness t.csv --kind marcnnet").err, HasSubstr("telltale eval"));
  EXPECT_EQ(sh("telltale train t.csv -o m --kind oner --for LIVE --json").json()["for"], "live");
}

TEST_F(Commands, WarnOfFlagsThatChangeNothing) {
  const std::string train = "train t.csv -o m --kind oner ";
  EXPECT_EQ(sh("telltale " + train + "--not-evidence bra --counters 1 --rank correlation").err, "");
  for (const auto& [words, flag] : std::vector<std::pair<std::string, std::string>>{
           {train + "--fft 128", "--fft"},
           {train + "--rank correlation", "--rank"},
           {train + "--trace-kind tree", "--trace-kind"},
           {train + "--not-evidence bra,cyles", "--not-evidence cyles"},
           {train + "--benign 0.0 --benign goodware", "--benign goodware"},
           {train + "--false-alarms-per-day 2", "--false-alarms-per-day"},
           {"eval -m m t.csv --folds 3", "--folds"},
           {"explain -m m two.csv -F 100", "--freq"}}) {
    const Outcome outcome = sh("telltale " + words);
    EXPECT_EQ(outcome.code, 0) << words;
    EXPECT_THAT(outcome.err, ::testing::StartsWith("warning: " + flag + " has no effect"));
  }
}

TEST_F(Commands, ListTheLabelsWhenABenignOneIsMistyped) {
  ASSERT_EQ(sh("sed 's/^\\(r[0-9]*\\),0/\\1,Good_Ware/' t.csv >named.csv").code, 0);
  const std::string train = "telltale train named.csv -o m --kind oner --benign ";
  EXPECT_EQ(sh(train + "good-ware").err, "");
  EXPECT_THAT(sh(train + "godware").err, HasSubstr("hint: the labels are: Good_Ware, 1\n"));
}

TEST_F(Commands, MeasureAGivenModelsFalsePositivesOnBenignDataAlone) {
  ASSERT_EQ(sh("telltale train t.csv -o m --kind oner").code, 0);
  scratch.write("quiet.csv", "label,cycles,branches\n0,1010,70\n0,1020,70\n0,1030,70\n0,1520,70\n");
  const auto result = sh("telltale eval -m m quiet.csv --json --report r.html").json();
  EXPECT_EQ(result["false_positive_rate"], 0.25);
  EXPECT_FALSE(result.contains("recall"));
  EXPECT_THAT(read("r.html"), Not(HasSubstr("nan")));
  EXPECT_THAT(sh("sed s/^0/fine/ quiet.csv | telltale eval -m m -").err,
              HasSubstr("no label is benign"));
}

TEST_F(Commands, GoOnAfterAFileThatCannotBeRead) {
  ASSERT_EQ(sh("telltale train t.csv -o m --kind oner").code, 0);
  for (const std::string command : {"scan -m m", "explain -m m", "inspect"}) {
    const Outcome outcome = sh("telltale " + command + " absent two.csv");
    EXPECT_EQ(outcome.code, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("absent: cannot open"));
    EXPECT_THAT(outcome.out, HasSubstr("busy"));
  }
  EXPECT_THAT(sh("telltale scan -m m m").err, HasSubstr("the file is a model"));
}

TEST_F(Commands, ScanAndExplainWriteTheSamePageOfTheMostSuspiciousRun) {
  ASSERT_EQ(sh("telltale train t.csv -o m --kind tree").code, 0);
  EXPECT_EQ(sh("telltale scan -m m two.csv --report scan.html").code, 1);
  EXPECT_EQ(sh("telltale explain -m m two.csv --report explain.html").code, 0);
  EXPECT_THAT(read("scan.html"), HasSubstr("Explanation of busy"));
  EXPECT_EQ(read("scan.html"), read("explain.html"));
}

}  // namespace
}  // namespace telltale::testing
