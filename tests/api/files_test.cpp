#include <thread>

#include "api/as_scan.h"

namespace telltale::testing {
namespace {

class ScanFile : public Shell {
 protected:
  std::vector<Finding> expect_as_scan(const Model& model, const std::string& flags,
                                      const std::string& path) {
    const auto printed =
        sh("telltale scan --json --reasons 3 " + flags + " '" + path + "'").lines();
    std::vector<Finding> findings = scan_file(model, path, {.reasons = 3});
    EXPECT_EQ(findings.size(), printed.size());
    for (size_t i = 0; i < findings.size(); ++i) {
      EXPECT_EQ(findings[i].run, printed.at(i)["run"].get<std::string>());
      expect_finding(printed.at(i), findings[i]);
    }
    return findings;
  }
};

TEST_F(ScanFile, GivesWhatTheCommandPrints) {
  for (const std::string name : {"format-1-linear.model", "format-2-rules.model"}) {
    for (const std::string data : {"simulated.csv", "format-1.tt"})
      expect_as_scan(Model::load(stored(name)), "-m '" + stored(name) + "'", stored(data));
  }
}

TEST_F(ScanFile, NamesTheCodeOfAStandInWithTheBuiltInModel) {
  const Outcome recording = sh("telltale record -o run.tt -- flush-reload-clock-O2 2");
  ASSERT_EQ(recording.code, 0) << recording.err;
  const Finding finding = expect_as_scan(Model::builtin(), "", scratch.path("run.tt")).at(0);
  EXPECT_EQ(finding.behaviour, "cache-timing");
  EXPECT_THAT(finding.where.at(0).program, ::testing::StartsWith("flush-reload"));
}

TEST_F(ScanFile, ThrowsErrorsThatNameTheFile) {
  const std::string damaged = scratch.write("damaged", "telltale-model 2 00000000\nx");
  EXPECT_THAT([&] { Model::load(damaged); }, refuses("damaged: the model is cut short"));
  EXPECT_THAT([&] { Model::from_bytes("x"); }, refuses("not a Telltale model"));
  EXPECT_THAT([&] { Model::load(stored("format-3-monitor.model")); }, refuses("monitor"));
  EXPECT_THAT(([&] { scan_file(Model::builtin(), "absent.csv"); }), refuses("absent.csv"));
}

TEST_F(ScanFile, AModelDescribesItselfAndServesManyThreads) {
  sh("cp '" + stored("format-2-lstm.model") + "' model");
  const Model model = Model::from_bytes(read("model"));
  EXPECT_THAT(model.channels(), ::testing::ElementsAre("cache-misses", "instructions"));
  EXPECT_NEAR(model.step_s(), 0.1, 1e-9);
  EXPECT_TRUE(model.judges_windows());
  EXPECT_FALSE(Model::load(stored("format-1-linear.model")).judges_windows());

  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 20; ++i)
        EXPECT_NEAR(scan_file(model, stored("simulated.csv")).at(1).score, 0.86591, 1e-4);
    });
  }
}

}  // namespace
}  // namespace telltale::testing
