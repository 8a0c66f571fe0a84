#include <gmock/gmock.h>

#include "base/error.h"
#include "export/bpf/source.h"
#include "export/bpf/target.h"
#include "export/tools.h"
#include "learn/simulate.h"
#include "learn/train.h"
#include "support/privileges.h"

namespace telltale::exporting {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Dataset runs() { return simulate({.programs = 12, .rows = 24, .burst_begin = 6, .burst_end = 16}); }

Model trained(const std::string& kind, size_t window_steps, bool monotonic = false) {
  return train(runs(), {.kind = kind,
                        .purpose = "export",
                        .window_steps = window_steps,
                        .monotonic = monotonic})
      .model;
}

Job job_of(const Model& model) {
  std::vector<Recording> recordings;
  for (const LabelledRun& run : runs().runs) recordings.push_back(run.recording);
  return make_job(model, {.vectors = 1'000}, recordings);
}

class Bpf : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_BPF();
    if (!Tool{"clang"}.is_installed()) GTEST_SKIP() << "no clang";
  }

  static void expect_equal_to_the_reference(const Model& model) {
    const Job job = job_of(model);
    EXPECT_THAT(verify_bpf(job, write_bpf(job)), HasSubstr("bit for bit"));
  }
};

class EveryKindInTheKernel : public Bpf, public ::testing::WithParamInterface<const char*> {};

TEST_P(EveryKindInTheKernel, EqualsTheReference) {
  expect_equal_to_the_reference(trained(GetParam(), 2));
}

INSTANTIATE_TEST_SUITE_P(Kinds, EveryKindInTheKernel,
                         ::testing::Values("oner", "jrip", "part", "j48", "naive-bayes",
                                           "bayes-net", "simple-logistic", "logistic", "sgd", "smo",
                                           "mlp", "svm", "lstm"));

TEST_F(Bpf, TakesMonotonicModels) {
  expect_equal_to_the_reference(trained("boosted", 1, true));
  expect_equal_to_the_reference(trained("logistic", 4, true));
}

/// A linear model of the totals of that many inputs.
Model wide_model(size_t inputs, size_t window_steps) {
  Model model = trained("logistic", 1);
  model.plan = {model.plan.grid, {window_steps, 1}};
  Graph& graph = model.plan.graph;
  std::vector<float> weights;
  for (size_t i = 0; i < inputs; ++i) {
    graph.output(graph.add(Op::kTotal, {graph.input({"e" + std::to_string(i)})}));
    weights.push_back(i % 2 == 0 ? 1e-5F : -1e-5F);
  }
  model.detector = Form(Linear(weights, std::vector<float>(inputs), 0));
  model.needs.coverage.assign(inputs, 0.5);
  model.words.inputs.assign(inputs, {.bits = 20});
  return model;
}

TEST_F(Bpf, FitsTheStackAndTheVerifierWithManyInputsOverWindows) {
  const Model model = wide_model(120, 8);
  const Job job{model, {.vectors = 100}};
  const Bundle bundle = write_bpf(job);
  EXPECT_THAT(bundle.files[0].bytes, HasSubstr("FUNCTION score_5("));
  EXPECT_THAT(verify_bpf(job, bundle), HasSubstr("bit for bit"));
}

TEST_F(Bpf, VerificationNoticesAnotherModel) {
  Model model = wide_model(1, 1);
  const Job job{model, {.vectors = 100}};
  Bundle bundle = write_bpf(job);
  model.calibration.intercept += 0.01;
  bundle.files[1] = write_bpf(Job(model, job.options)).files[1];
  EXPECT_THAT([&] { verify_bpf(job, bundle); }, ThrowsMessage<Error>(HasSubstr("differs")));
}

TEST(BpfSource, RefusesWhatWouldHoldUpAnInterrupt) {
  EXPECT_THAT([] { bpf::source_of(wide_model(400, 1'024)); },
              ThrowsMessage<Error>(HasSubstr("too slow")));
}

TEST(BpfSource, TellsANumberOfSamplesFromACountOfEvents) {
  Model model = wide_model(1, 1);
  Graph& graph = model.plan.graph = Graph();
  graph.output(graph.add(Op::kTotal, {graph.input({"cycles", View::kSampleCount})}));
  EXPECT_THAT(bpf::source_of(model).text, HasSubstr("0: 'cycles' as a number of samples\n"));
}

TEST(BpfSource, KeepsNamesInsideItsComment) {
  Model model = wide_model(1, 1);
  Graph& graph = model.plan.graph = Graph();
  graph.output(graph.add(Op::kTotal, {graph.input({"a*/\n#error @{count}"})}));
  EXPECT_THAT(bpf::source_of(model).text, HasSubstr("'a____error __count_'"));
}

}  // namespace
}  // namespace telltale::exporting
