#include <fmt/format.h>

#include "base/random.h"
#include "cli/shell.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr int kCycles = 400;
constexpr int kPlantedCycles = 16;
constexpr double kCycleS = 0.01;

/// A simulated trace. From each of `starts`, r1 strides a page at a time, in the function `probe`.
std::string trace(uint64_t seed, const std::vector<int>& starts,
                  uint64_t probe_address = 0x401800) {
  Random random(seed);
  std::string text = "time,pc,r0,r1,r2,function\n";
  const uint64_t base = 0x70000000 + 4096 * random.below(4096);
  uint64_t function = 0x401000;
  for (int cycle = 0; cycle < kCycles; ++cycle) {
    const auto start = std::ranges::find_if(
        starts, [&](int from) { return cycle >= from && cycle < from + kPlantedCycles; });
    const bool planted = start != starts.end();
    if (random.below(6) == 0) function = 0x400000 + 0x800 * random.below(8);
    text += fmt::format("{:.2f},{:#x},{:#x},{:#x},{:#x},{}\n", cycle * kCycleS,
                        (planted ? probe_address : function) + 4 * (cycle % 4), random.below(200),
                        base + (planted ? 4096 * (cycle - *start) : 8 * random.below(16)),
                        random.bits() >> 32, planted ? "probe" : "work");
  }
  return text;
}

/// Ten samples a second, with many misses from 1 s to 2.5 s if `bursts`.
std::string counters(uint64_t seed, bool bursts) {
  Random random(seed);
  std::string text = "time,instructions,cache-misses\n";
  for (int row = 1; row <= 40; ++row) {
    text += fmt::format("{:.1f},{},{}\n", row / 10.0, 100'000 + random.below(20'000),
                        (bursts && row > 10 && row <= 25 ? 9000 : 100) + random.below(50));
  }
  return text;
}

class Explain : public Shell {
 protected:
  /// Half of the benign runs have a burst like the malicious ones, but nothing in their trace.
  void SetUp() override {
    std::string manifest = "path,trace,label\n";
    for (int run = 0; run < 48; ++run) {
      const bool malicious = run % 2 == 1;
      scratch.write(fmt::format("c{}.csv", run), counters(run, run % 4 != 0));
      scratch.write(fmt::format("t{}.csv", run), trace(run, std::vector(malicious, 110 + 2 * run)));
      manifest += fmt::format("c{0}.csv,t{0}.csv,{1}\n", run, malicious ? "malicious" : "benign");
    }
    scratch.write("pairs.csv", manifest);
  }

  void train(const std::string& flags) {
    ASSERT_EQ(sh("telltale train pairs.csv -o m " + flags).code, 0);
  }
  nlohmann::json explain(const std::vector<int>& starts, const std::string& flags = "") {
    scratch.write("new.csv", trace(99, starts));
    return sh("telltale explain -m m new.csv --json " + flags).json();
  }
};

TEST_F(Explain, FindsThePlantedCyclesRegisterAndFunctionWithEachScope) {
  for (const std::string flags : {"--kind lstm", "--kind lstm --window 64",
                                  "--kind tree --window 0", "--kind forest --window 16"}) {
    train("--mode trace " + flags);
    for (const int start : {5, 200, 380}) {
      const auto found = explain({start});
      ASSERT_EQ(found["verdict"], "malicious") << flags;
      EXPECT_LT(found["where"][0]["first_cycle"], start + kPlantedCycles) << flags;
      EXPECT_GE(found["where"][0]["last_cycle"], start) << flags;
      EXPECT_LT(
          found["where"][0]["end_s"].get<double>() - found["where"][0]["start_s"].get<double>(),
          100 * kCycleS)
          << flags;
      EXPECT_EQ(found["reasons"][0]["feature"], "r1") << flags;
      EXPECT_GT(found["masking"]["top_ranked"], 2 * found["masking"]["at_random"].get<double>())
          << flags;
    }
    EXPECT_EQ(explain({})["verdict"], "benign") << flags;
  }
}

TEST_F(Explain, TellsAClusterFromARecurrenceAndWritesItsFiles) {
  train("--mode trace --kind lstm");
  const auto once = explain({200}, "--report r.html --folded f.txt --perfetto p.json");
  EXPECT_EQ(once["pattern"], "cluster");
  EXPECT_GT(once["fit"].get<double>(), 0.6);
  EXPECT_EQ(once["functions"][0]["symbol"], "probe");
  EXPECT_EQ(once["where"][0]["symbol"], "probe");
  EXPECT_THAT(read("f.txt"), StartsWith("probe "));
  EXPECT_THAT(read("r.html"), HasSubstr("Heat map"));
  EXPECT_THAT(read("r.html"), Not(HasSubstr("0x7")));  // No value of r1.
  const auto span = nlohmann::json::parse(read("p.json"))["traceEvents"][2];
  EXPECT_EQ(span["ph"], "X");
  EXPECT_NEAR(span["ts"].get<double>(), 2e6, 1e5);
  EXPECT_EQ(explain({200}, "--seed 2 --keep-outliers")["where"][0]["symbol"], "probe");

  const auto often = explain({20, 120, 220, 320});
  EXPECT_EQ(often["pattern"], "periodic");
  EXPECT_NEAR(often["period_s"], 1, 0.1);

  const auto scanned = sh("telltale scan -m m t1.csv --json").json();
  EXPECT_NEAR(scanned["where"][0]["first_cycle"], 112, kPlantedCycles);
  EXPECT_EQ(scanned["reasons"][0]["feature"], "r1");
}

TEST_F(Explain, SaysHowFarToTrustTheWeightsOfEachFit) {
  // A forest of unpruned trees that has learnt noise is far from any straight line.
  Random random(1);
  std::string table = "run,label,time,a,b,c\n";
  for (int row = 0; row < 60 * 30; ++row) {
    table +=
        fmt::format("r{},{},{},{},{},{}\n", row / 30, row / 30 % 2, row % 30 + 1,
                    random.below(1000), random.below(1000), random.below(1000) + row / 30 % 2 * 60);
  }
  scratch.write("noise.csv", table);
  ASSERT_EQ(sh("telltale train noise.csv -o m --kind forest --window 0").code, 0);
  const std::string text = sh("telltale explain -m m noise.csv").out;
  std::array<size_t, 3> runs{};  // Void, poor and good fits.
  for (const auto& found : sh("telltale explain -m m noise.csv --json").lines()) {
    if (found.contains("fit")) ++runs.at((found["fit"] > 0) + (found["fit"] >= 0.5));
  }
  const auto times_said = [&](std::string_view words) {
    size_t times = 0;
    for (size_t at = 0; (at = text.find(words, at + 1)) != std::string::npos;) ++times;
    return times;
  };
  ASSERT_GT(runs[0], 0);
  EXPECT_EQ(times_said("do not rely on them"), runs[0]);
  EXPECT_EQ(times_said("as a rough guide"), runs[1]);
  EXPECT_EQ(times_said("fits well"), runs[2]);
}

TEST_F(Explain, NamesAddressesByAnElfFile) {
  train("--mode trace --kind lstm");
  const std::string program = "$(command -v flush-reload-asm-O2)";
  const uint64_t address =
      std::stoull(sh("nm " + program + " | grep -w flush_reload_asm").out, nullptr, 16);
  scratch.write("named.csv", trace(99, {200}, 0x400000 + address));
  const std::string command =
      "cut -d, -f1-5 named.csv >bare.csv; telltale explain -m m bare.csv --json --elf ";
  const auto function = sh(command + program + "@0x400000").json()["functions"][0];
  EXPECT_EQ(function["symbol"], "flush_reload_asm");
  EXPECT_THAT(function["file"], HasSubstr("flush_reload_asm.c"));
  EXPECT_THAT(sh(command + "bare.csv").err, HasSubstr("not an ELF file"));
}

TEST_F(Explain, ATraceConfirmsOrDeniesWhatCountersSuspect) {
  train("--window 0 --kind logistic --trace-kind lstm");
  scratch.write("burst.csv", counters(99, true));
  scratch.write("planted.csv", trace(99, {50}));
  scratch.write("plain.csv", trace(99, {}));
  scratch.write("new.csv",
                "path,trace,offset,run\nburst.csv,planted.csv,1,a\nburst.csv,plain.csv,1,b\n"
                "burst.csv,plain.csv,3.5,c\nc0.csv,planted.csv,1,d\n");
  for (const std::string command : {"scan", "explain"}) {
    const auto found = sh("telltale " + command + " -m m new.csv --json").lines();
    ASSERT_EQ(found.size(), 4);
    EXPECT_EQ(found[0]["verdict"], "malicious");
    EXPECT_EQ(found[0]["second_stage"], "confirmed");
    EXPECT_NEAR(found[0]["where"][0]["start_s"], 1.5, 0.16);
    EXPECT_EQ(found[1]["verdict"], "benign");
    EXPECT_EQ(found[1]["second_stage"], "denied");
    EXPECT_EQ(found[2]["verdict"], "malicious");  // The trace began too late to deny anything.
    EXPECT_EQ(found[2]["second_stage"], "no-trace");
    EXPECT_EQ(found[3]["verdict"], "benign");
    EXPECT_FALSE(found[3].contains("second_stage"));
  }
}

TEST_F(Explain, RobustnessOfAGivenModelOfTracesIgnoresTheCountersBesideThem) {
  train("--mode trace --kind forest --window 16");
  ASSERT_EQ(sh("cut -d, -f2,3 pairs.csv | sed 1s/trace/path/ >traces.csv").code, 0);
  const Outcome alone = sh("telltale robustness -m m traces.csv");
  EXPECT_THAT(alone.out, HasSubstr("fair only if it never saw them"));
  EXPECT_EQ(sh("telltale robustness -m m pairs.csv").out, alone.out);
}

TEST_F(Explain, TheCascadeDropsFalsePositivesThatCountersCannot) {
  const std::string eval =
      "telltale eval pairs.csv --json --no-audit --folds 3 --window 0 --kind logistic --trace-kind "
      "lstm --mode ";
  const auto first = sh(eval + "counters").json();
  EXPECT_GT(first["false_positive_rate"], 0.3);
  const auto both = sh(eval + "both").json();
  EXPECT_LT(both["false_positive_rate"], 0.1);
  EXPECT_EQ(both["recall"], first["recall"]);
  EXPECT_THAT(sh("cut -d, -f1,3 pairs.csv >c.csv; telltale train c.csv -o m --mode trace").err,
              HasSubstr("has no trace"));
}

}  // namespace
}  // namespace telltale::testing
