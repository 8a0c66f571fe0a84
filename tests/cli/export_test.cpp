#include "cli/shell.h"
#include "support/simulated.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;

class Export : public Shell {
 protected:
  Export() {
    scratch.write("runs.csv",
                  Simulation{.programs = 16, .rows = 24, .burst_begin = 6, .burst_end = 16}.csv());
    // Only a ratio tells the classes apart. Names are hostile, and a value is missing now and then.
    std::string table = "label,\"a */ `define x \\\",module,Größe?\?/\n";
    for (int i = 0; i < 300; ++i) {
      const int scale = 100 << (i * 7 % 19);
      const int share = (i % 2 == 0 ? 10 : 17) + i * 13 % 8;
      table += std::string(i % 2 == 0 ? "benign," : "bad,") + std::to_string(scale / 20 * share) +
               ',' + std::to_string(scale) + ',' +
               (i % 7 == 0 ? "" : std::to_string(i * 37 % 101 / 8.0 - 6 + i % 2 * 4)) + '\n';
    }
    scratch.write("totals.csv", table);
  }

  nlohmann::json succeed(const std::string& script) {
    const Outcome outcome = sh("set -e\n" + script);
    EXPECT_EQ(outcome.code, 0) << script << outcome.err;
    return outcome.out.empty() ? nlohmann::json() : outcome.lines().back();
  }
};

class ExportOfEachForm : public Export, public ::testing::WithParamInterface<const char*> {};

TEST_P(ExportOfEachForm, EqualsTheReferenceInCAndInBothStylesOfVerilog) {
  const std::string flags = GetParam();
  const bool is_lstm = flags.find("lstm") != std::string::npos;
  succeed("telltale train " + flags + " --for export -o m >/dev/null");
  const std::string command = "telltale export -m m --json --verify " +
                              flags.substr(0, flags.find(' ')) +
                              (is_lstm ? " --vectors 4" : " --vectors 150");
  EXPECT_GE(succeed(command + " --to c -o c")["agreement"], 0.99);
  succeed(
      "clang --target=thumbv6m-none-eabi -mcpu=cortex-m0 -ffreestanding -std=c99 -Os -pedantic "
      "-Wall -Wextra -Wconversion -Werror -c c/detector.c\n"
      // Only the compiler's own helpers for wide integers.
      "test -z \"$(nm -u detector.o | grep -v '__aeabi_l[a-z]*$')\"");
  for (const char* style : {"parallel", "small"}) {
    EXPECT_EQ(succeed(command + " --to verilog -o v --style " + style)["verified"], true);
    succeed("cd v && verilator --lint-only -Wall detector.v");
  }
}

INSTANTIATE_TEST_SUITE_P(Forms, ExportOfEachForm,
                         ::testing::Values("totals.csv --kind j48", "totals.csv --kind part",
                                           "totals.csv --kind bayes-net",
                                           "totals.csv --kind naive-bayes", "totals.csv --kind smo",
                                           "totals.csv --kind mlp", "totals.csv --kind svm",
                                           "runs.csv --kind boosted --window 8",
                                           "runs.csv --kind lstm --window 2"));

TEST_F(Export, LongTestsRunInVerilator) {
  const nlohmann::json summary = succeed(
      "telltale train totals.csv --kind mlp --for export -o m >/dev/null\n"
      "telltale export -m m --to verilog -o v --verify --json totals.csv");
  EXPECT_THAT(summary["verification"].get<std::string>(), HasSubstr("Verilator"));
  EXPECT_EQ(summary["vectors"], 10'000);
}

TEST_F(Export, TheTestsNoticeAWrongResult) {
  succeed(
      "telltale train totals.csv --kind oner --for export -o m >/dev/null\n"
      "for to in c verilog; do telltale export -m m --to $to -o . --vectors 50 --json; done\n"
      "sed -i '20s/ [01]$/ x/; 20s/ [0-9a-f]* x$/ 5 0/' detector_vectors.txt");
  EXPECT_THAT(sh("cc detector.c detector_test.c -o test && ./test").out,
              HasSubstr("FAIL at vector 20"));
  EXPECT_THAT(sh("iverilog -o test detector.v detector_tb.v && vvp test").out,
              HasSubstr("FAIL at vector 20"));
}

TEST_F(Export, CountsACommitStreamForAMonotonicModel) {
  for (const char* data : {"runs.csv --window 2", "totals.csv --events module"}) {
    succeed(
        std::string("telltale train --monotonic --kind logistic --for export -o m >/dev/null ") +
        data +
        "\ntelltale export -m m --to verilog -o v --name hmd --front-end 5 --vectors 1500 "
        "--verify --json\ncd v && verilator --lint-only -Wall hmd_front_end.v hmd.v");
  }
}

TEST_F(Export, ScanAndEvalRunTheReference) {
  succeed("telltale train totals.csv --kind logistic --for export -o m >/dev/null");
  const auto exact = sh("telltale scan -m m totals.csv --json").lines();
  const auto rounded = sh("telltale scan -m m totals.csv --json --integer").lines();
  ASSERT_EQ(rounded.size(), 300);
  for (size_t i = 0; i < rounded.size(); ++i)
    EXPECT_NEAR(rounded[i]["score"].get<double>(), exact[i]["score"].get<double>(), 0.01);
  EXPECT_NE(rounded, exact);
  EXPECT_GT(succeed("telltale eval totals.csv --kind j48 --for export --integer --json")["auc"],
            0.9);
}

TEST_F(Export, SaysWhatStandsInTheWay) {
  succeed("telltale train runs.csv --kind logistic --for live -o m >/dev/null");
  for (const char* command : {"export -m m --to c -o c", "scan -m m --integer runs.csv"}) {
    const Outcome outcome = sh(std::string("telltale ") + command);
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("has no form in integers"));
    EXPECT_THAT(outcome.err, HasSubstr("--for export"));
  }
  succeed("telltale train totals.csv --kind oner -o m >/dev/null");
  const std::string without_tools = "PATH=${PATH%%:*} telltale export -m m -o v --vectors 9 ";
  EXPECT_THAT(sh(without_tools + "--to verilog --cost").err, HasSubstr("apt install yosys"));
  EXPECT_THAT(sh(without_tools + "--to verilog --verify").err, HasSubstr("apt install iverilog"));
  EXPECT_THAT(sh(without_tools + "--to c --verify").err, HasSubstr("apt install gcc"));
  EXPECT_THAT(sh(without_tools + "--to c --name 'a b'").err, HasSubstr("no identifier"));
  EXPECT_THAT(sh(without_tools + "--to c runs.csv").err, HasSubstr("lacks events"));
}

TEST_F(Export, CompareAddsTheCostThatYosysItselfCounts) {
  const auto rows = sh("telltale compare totals.csv --hardware --kind oner,j48 --counters 1 --json "
                       "--report r.html")
                        .lines();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["cycles"], 1);
  EXPECT_EQ(rows[0]["power_delay_rank"].get<int>() + rows[1]["power_delay_rank"].get<int>(),
            rows[0]["toggles_per_verdict"] == rows[1]["toggles_per_verdict"] ? 2 : 3);
  EXPECT_TRUE(rows[0]["pareto"] == true || rows[1]["pareto"] == true);
  EXPECT_THAT(read("r.html"), HasSubstr("Pareto"));

  const nlohmann::json cost = succeed(
      "telltale train totals.csv --kind jrip --for export -o m >/dev/null\n"
      "telltale export -m m --to verilog -o . --vectors 9 --cost --json\n"
      "yosys -q -p 'synth_xilinx -top detector -flatten -noiopad -noclkbuf; tee -o stat stat' "
      "detector.v");
  const auto counted = [&](const std::string& cells) {
    return sh("awk '/^ *" + cells + "/ {n += $2} END {print n + 0}' stat").json();
  };
  EXPECT_EQ(cost["luts"], counted("(LUT|INV)"));
  EXPECT_EQ(cost["flip_flops"], counted("FD"));
  EXPECT_EQ(cost["dsps"], counted("DSP"));
  EXPECT_LE(cost["lut_levels"], 10);
  EXPECT_GT(cost["toggles_per_verdict"], 10);
}

}  // namespace
}  // namespace telltale::testing
