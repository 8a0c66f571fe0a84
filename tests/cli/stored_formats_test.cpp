#include "cli/shell.h"

// The files in tests/data are simulated, and stand for what users have stored: never remake them.
namespace telltale::testing {
namespace {

using StoredFormats = Shell;

TEST_F(StoredFormats, ModelsGiveTheScoresThatTheyGaveWhenWritten) {
  const std::string data = source_path("tests/data");
  for (const auto& [form, benign, malicious] : {std::tuple{"1-trees", 0.05227, 0.94803},
                                                {"1-linear", 0.02830, 0.96651},
                                                {"1-kernel", 0.04565, 0.81824},
                                                {"2-rules", 0.07146, 0.98675},
                                                {"2-tables", 0.07070, 0.98895},
                                                {"2-gaussians", 0.13465, 0.97659},
                                                {"2-perceptron", 0.11261, 0.98979},
                                                {"2-lstm", 0.09590, 0.86591}}) {
    const auto findings =
        sh("cd '" + data + "' && telltale scan --json -m format-" + form + ".model simulated.csv")
            .lines();
    EXPECT_NEAR(findings.at(0)["score"].get<double>(), benign, 1e-4) << form;
    EXPECT_NEAR(findings.at(1)["score"].get<double>(), malicious, 1e-4) << form;
  }
}

TEST_F(StoredFormats, AMonitorOfFormat3StillFollowsItsProgram) {
  const auto findings = sh("telltale simulate -o s --programs savat --runs 1 --tests 1 "
                           "--sample-rate 150k >/dev/null\n"
                           "telltale scan --json s/test/*.sigmf-meta -m '" +
                           source_path("tests/data/format-3-monitor.model").string() + "'")
                            .lines();
  EXPECT_EQ(findings.at(0)["verdict"], "benign");
  EXPECT_EQ(findings.at(1)["where"][0]["program"], "savat");
}

TEST_F(StoredFormats, ARecordingOfFormat1ReadsWhole) {
  const auto run =
      sh("telltale inspect --json '" + source_path("tests/data/format-1.tt").string() + "'")
          .json()["runs"][0];
  EXPECT_EQ(run["samples"], 1);
  EXPECT_EQ(run["duration_s"], 0.01);
  EXPECT_EQ(run["channels"]["code.at.flush"]["total"], 0.5);
  EXPECT_EQ(run["channels"]["code.in_kernel"]["total"], 0.5);
  EXPECT_EQ(run["channels"]["task-clock"]["total"], 9.5);
  EXPECT_TRUE(run["channels"]["cycles"]["total"].is_null());
}

}  // namespace
}  // namespace telltale::testing
