#include <fmt/format.h>

#include <set>

#include "base/random.h"
#include "cli/shell.h"
#include "support/simulated.h"

namespace telltale::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

/// Simulated runs whose class shows only in misses per instruction. `loads` copies `instructions`,
/// and `noise` says nothing. `flaw` plants one way to cheat.
std::string table(std::string_view flaw = "", uint64_t seed = 1) {
  Random random(seed);
  std::string text = "run,site,label,instructions,loads,misses,noise\n";
  for (int run = 0; run < 240; ++run) {
    const bool malicious = run % 2 == 1;
    const int site = run / 2 % 3;
    if (flaw == "duplicates") random = Random(seed, run % 120);
    const double speed = std::pow(10, 5 + 2 * random.uniform());
    const double fingerprint = std::pow(10, 1 + 7 * random.uniform());
    const int rows = flaw == "run-length" && malicious ? 12 : 6;
    for (int row = 0; row < rows; ++row) {
      const auto around = [&](double value) { return value * (0.9 + 0.2 * random.uniform()); };
      double rate = around(malicious ? 0.02 : 0.01);
      double noise = 1000 * random.uniform();
      if (flaw == "group" && site == 2) rate *= 4;
      if (flaw == "small-group" && site == 2 && !malicious) rate *= 0.25 + run % 4 * 0.75;
      if (flaw == "first-sample") noise += row == 0 && malicious ? 2000 : 0;
      if (flaw == "first-sample" && row == 0) rate = around(0.015);
      if (flaw == "one-channel" && malicious) noise += 2000;
      if (flaw == "random-split") noise = fingerprint, rate = around(0.015);
      const bool is_blank = flaw == "events-present" && !malicious;
      const double work = around(speed);
      text += fmt::format("r{},site{},{},{:.0f},{:.0f},{:.0f},{}\n", run, site,
                          malicious ? "malicious" : "benign", work, work / 3, work * rate,
                          is_blank ? "" : fmt::format("{:.0f}", noise));
    }
  }
  return text;
}

class Study : public Shell {
 protected:
  std::set<std::string> doubts(const std::string& data, const std::string& flags) {
    std::set<std::string> checks;
    const auto result =
        sh("telltale eval --json --kind tree --window 0 --folds 3 " + data + " " + flags).json();
    for (const auto& doubt : result.at("audit")) {
      checks.insert(doubt["check"].get<std::string>() +
                    (doubt["check"] == "group" ? " " + doubt["subject"].get<std::string>() : ""));
    }
    return checks;
  }
  std::set<std::string> doubts_of(const std::string& csv) {
    return doubts(scratch.write("t.csv", csv), "");
  }

  std::vector<std::string> events_of(const std::string& flags) {
    return sh("telltale train t.csv -o m --json --kind logistic " + flags).json()["events"];
  }
};

TEST_F(Study, AuditIsQuietOnCleanData) {
  for (const uint64_t seed : {1, 2, 3}) EXPECT_THAT(doubts_of(table("", seed)), IsEmpty()) << seed;
  EXPECT_THAT(sh("telltale eval t.csv --kind tree").out, HasSubstr("nothing amiss"));
  EXPECT_FALSE(sh("telltale eval t.csv --kind tree --json --no-audit").json().contains("audit"));
}

TEST_F(Study, AuditFindsEachPlantedFlaw) {
  for (const std::string flaw : {"duplicates", "run-length", "first-sample", "one-channel",
                                 "random-split", "events-present"}) {
    EXPECT_TRUE(doubts_of(table(flaw)).contains(flaw)) << flaw;
  }
  EXPECT_TRUE(doubts_of(table("group")).contains("group site"));
}

TEST_F(Study, AuditKnowsTheColumnThatIsHeldOutInAnyLetterCase) {
  scratch.write("t.csv", table("small-group"));
  ASSERT_TRUE(doubts("t.csv", "").contains("group site"));
  for (const std::string split : {"site", "SITE"})
    EXPECT_FALSE(doubts("t.csv", "--split " + split).contains("group site")) << split;
}

TEST_F(Study, AuditFindsTheKnownFlawsOfRealData) {
  SKIP_WITHOUT_SHARED();
  EXPECT_TRUE(doubts("$shared/data/zynq-botnets/hpc.csv", "").contains("group family"));
  for (const std::string machine : {"a", "b"}) {
    EXPECT_THAT(doubts("$shared/data/ransomware/machine-" + machine + ".csv", ""),
                UnorderedElementsAre("first-sample", "group batch"));
  }
  EXPECT_THAT(doubts("$shared/data/opcodes/opcodes.csv", "--split run"), ElementsAre("duplicates"));
}

TEST_F(Study, ForwardSelectionSkipsCopiesWhereCorrelationDoesNot) {
  scratch.write("t.csv", table());
  const std::vector<std::string> pair = events_of("--counters 2");
  EXPECT_THAT(pair, ElementsAre(::testing::AnyOf("instructions", "loads"), "misses"));

  // By hand, the correlations with the label are 0.95 (a), 0.89 (b), 0.18 (c) and 1 (cycles).
  std::string rows = "label,cycles,a,b,c\n";
  for (int i = 0; i < 10; ++i) rows += "0,1,1,1,1\n0,1,2,2,9\n1,2,4,3,2\n1,2,5,4,11\n";
  scratch.write("t.csv", rows);
  EXPECT_THAT(events_of("--counters 1 --rank correlation"), ElementsAre("a"));
  EXPECT_THAT(events_of("--counters 2 --rank correlation"), ElementsAre("a", "b"));
  EXPECT_THAT(events_of("--counters 3 --rank correlation"), ElementsAre("a", "b", "c"));
  EXPECT_THAT(events_of("--events cpu-cycles,C"), ElementsAre("c", "cycles"));
  EXPECT_THAT(sh("telltale train t.csv -o m --events d").err, HasSubstr("use one of: a, b, c"));
}

TEST_F(Study, CompareGivesWhatEvalGivesInEveryFormat) {
  scratch.write("t.csv", table("group"));
  const std::string compare = "telltale compare t.csv --kind tree,logistic --seed 3 ";
  const std::vector<nlohmann::json> rows = sh(compare + "--json").lines();
  ASSERT_EQ(rows.size(), 6);  // Four events: all, 2 and 1.
  for (const auto& row : {rows[0], rows[3], rows[4]}) {
    const auto alone =
        sh(fmt::format("telltale eval t.csv --json --no-audit --seed 3 --kind {} --counters {}",
                       row["kind"].get<std::string>(), row["counters"].get<int>()))
            .json();
    for (const char* key : {"balanced_accuracy", "auc", "intervals", "split"})
      EXPECT_EQ(row[key], alone[key]) << key;
    EXPECT_GT(row["model_bytes"], 100);
    EXPECT_TRUE(row.contains("score_ns"));
  }
  EXPECT_EQ(sh(compare + "--csv --counters all,1 | cut -d, -f1,2").out,
            "kind,counters\ntree,4\nlogistic,4\ntree,1\nlogistic,1\n");
  EXPECT_THAT(sh(compare + "--counters 0").err, HasSubstr("--counters"));
}

TEST_F(Study, NamesStayTextInPagesAndSheets) {
  scratch.write("t.csv", Simulation{.rows = 8, .burst_begin = 0}.csv());
  ASSERT_EQ(sh("sed -i 's/,p1,/,<script>p1,/; 1s/cache-misses/=1+<b>/' t.csv").code, 0);
  for (const std::string command : {"eval", "compare --counters all,2"}) {
    ASSERT_EQ(sh("telltale " + command + " t.csv --kind logistic --report r.html").code, 0);
    const std::string page = read("r.html");
    for (const char* part :
         {"ROC", "Precision", "Confusion", "per program", "Audit", "&#60;script&#62;p1"})
      EXPECT_THAT(page, HasSubstr(part));
    for (const char* never : {"<script", "+<b>", "http:", "https:", "nan"})
      EXPECT_THAT(page, Not(HasSubstr(never)));
  }
  EXPECT_THAT(
      sh("telltale compare t.csv --kind tree --counters 1 --events '=1+<b>,branch-misses' --csv")
          .out,
      HasSubstr("\"'=1+<b>\""));
  EXPECT_THAT(sh("telltale eval t.csv --report t.csv").err, HasSubstr("replace its own input"));
}

TEST_F(Study, RobustnessShowsWhatPaddingTakesFromAllButAMonotonicModel) {
  scratch.write("t.csv", table());
  const auto padded_recalls = [&](const std::string& flags) {
    std::vector<double> recalls;
    for (const auto& point : sh("telltale robustness t.csv --json --window 0 " + flags).lines()) {
      if (point["perturbation"] == "pgd" && point["physical"] == true)
        recalls.push_back(point["recall"]);
    }
    return recalls;
  };
  const std::vector<double> ordinary = padded_recalls("--kind logistic --report r.html");
  ASSERT_EQ(ordinary.size(), 7);
  EXPECT_LT(ordinary.back(), ordinary.front() / 2);
  EXPECT_THAT(read("r.html"), HasSubstr("Physically possible"));

  const std::vector<double> monotonic = padded_recalls("--monotonic");
  EXPECT_GT(monotonic.at(0), 0.2);
  EXPECT_THAT(monotonic, ::testing::Each(monotonic[0]));
  EXPECT_THAT(sh("telltale train t.csv --monotonic -o m").out, HasSubstr("never lowers"));
}

TEST_F(Study, BenignOnlyLearnsNothingFromOtherRows) {
  scratch.write("t.csv", table());
  scratch.write("new.csv", table("", 2));
  ASSERT_EQ(sh("grep -v malicious t.csv | cut -d, -f1,2,4- >normal.csv").code, 0);
  for (const std::string kind : {"gaussian", "isolation-forest"}) {
    const std::string train = "telltale train --benign-only --kind " + kind;
    EXPECT_EQ(sh(fmt::format("{0} t.csv -o a && {0} normal.csv -o b && cmp a b", train)).code, 0);
    const auto result = sh("telltale eval -m a new.csv --json").json();
    EXPECT_GT(result["auc"], kind == "gaussian" ? 0.99 : 0.8);
    EXPECT_LT(result["false_positive_rate"], 0.1);
  }
  EXPECT_THAT(sh("telltale train normal.csv -o m").err, HasSubstr("no label"));
  EXPECT_THAT(sh("telltale train t.csv -o m --kind gaussian").err, HasSubstr("--benign-only"));
}

TEST_F(Study, BenignOnlyFlagsWhenAndWhyALongRunDeparts) {
  Random random(1);
  const auto current = [&](int from, int to) {
    std::string text = "time,current\n";
    for (int i = 1; i <= 3000; ++i)
      text += fmt::format("{},{:.2f}\n", i,
                          300 + 10 * random.uniform() - (i > from && i <= to ? 8 : 0));
    return text;
  };
  scratch.write("normal.csv", current(0, 0));
  scratch.write("quiet.csv", current(0, 0));
  scratch.write("odd.csv", current(1000, 1400));
  ASSERT_EQ(sh("telltale train normal.csv --benign-only -o m").code, 0);
  EXPECT_EQ(sh("telltale scan -m m quiet.csv").code, 0);
  const auto finding = sh("telltale scan -m m odd.csv --json").json();
  EXPECT_EQ(finding["verdict"], "malicious");
  EXPECT_NEAR(finding["where"][0]["start_s"], 1000, 50);
  EXPECT_NEAR(finding["where"][0]["end_s"], 1400, 50);
}

TEST_F(Study, BenignOnlyFlagsAnEventThatNeverOccurred) {
  std::string rows = "instructions,flushes\n";
  for (int i = 0; i < 100; ++i) rows += fmt::format("{},0\n", 1000 + i);
  scratch.write("normal.csv", rows);
  scratch.write("new.csv", "instructions,flushes\n1050,0\n1050,3\n");
  const auto found =
      sh("telltale train normal.csv --benign-only -o m >log; telltale scan -m m new.csv --json")
          .lines();
  EXPECT_EQ(found.at(0)["verdict"], "benign");
  EXPECT_EQ(found.at(1)["verdict"], "malicious");
}

TEST_F(Study, AModelOfTheDurationAloneStillGivesVerdicts) {
  std::string rows = "run,label,time,instructions\n";
  for (int run = 0; run < 20; ++run) {
    for (int row = 1; row <= 2 + run % 2; ++row)
      rows += fmt::format("r{},{},{},{}\n", run, run % 2, row, row <= 2 ? run / 2 * 1000 + 1 : 0);
  }
  scratch.write("t.csv", rows);
  EXPECT_EQ(sh("telltale eval t.csv --kind tree --window 0 --json").json()["balanced_accuracy"], 1);
}

TEST_F(Study, AuditTellsNearCopiesFromChanceMatches) {
  Random random(1);
  std::string copies = "label,a,b,c\n";
  std::string small_counts = copies;
  for (int i = 0; i < 400; ++i) {
    Random original(1, i / 4);
    const auto near = [&] { return 100'000 + original.below(900'000) + random.below(20); };
    copies += fmt::format("{},{}\n", i / 4 % 2, fmt::join(std::array{near(), near(), near()}, ","));
    small_counts +=
        fmt::format("{},{},{},{}\n", i % 2, random.below(9), random.below(9), random.below(9));
  }
  EXPECT_TRUE(doubts_of(copies).contains("near-copies"));
  EXPECT_THAT(doubts_of(small_counts), IsEmpty());
}

TEST_F(Study, ARuleListGivesTheRuleThatDecided) {
  scratch.write("t.csv", table());
  const auto found =
      sh("telltale train t.csv --kind part --window 0 -o m >log; telltale scan -m m t.csv --json")
          .lines();
  EXPECT_THAT(found.at(0).value("path", found.at(1).value("path", nlohmann::json())).dump(),
              HasSubstr("misses"));
}

TEST_F(Study, RecordRepeatsACommandForEachBatchOfEvents) {
  const std::string record =
      "telltale record -o r.tt -e task-clock,page-faults,minor-faults --counters 1 -- ";
  const Outcome made = sh(record + "sh -c 'echo x >>runs; ls -R /usr/include >/dev/null'");
  if (made.err.find("perf_event_paranoid") != std::string::npos) GTEST_SKIP() << made.err;
  EXPECT_EQ(read("runs"), "x\nx\nx\n");
  auto channels = sh("telltale inspect --json r.tt").json()["runs"][0]["channels"];
  const auto total = [&](const std::string& name) {
    return channels[channels.contains(name) ? name : name + ":u"]["total"].get<double>();
  };
  EXPECT_GT(total("page-faults"), 50);
  EXPECT_NEAR(total("page-faults") / total("minor-faults"), 1, 0.2);

  const std::string before = read("r.tt");
  EXPECT_THAT(sh(record + "mkdir once").err, HasSubstr("ended otherwise"));
  EXPECT_EQ(read("r.tt"), before);
}

}  // namespace
}  // namespace telltale::testing
