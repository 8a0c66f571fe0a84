#include <gmock/gmock.h>

#include "base/error.h"
#include "base/random.h"
#include "export/onnx/target.h"
#include "export/tools.h"
#include "learn/simulate.h"
#include "learn/train.h"

namespace telltale::exporting {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const Tool kDebianPython{"/usr/bin/python3", "python3-onnx"};
const Tool kPython{"python3", "python3"};

bool has_module(const Tool& python, const std::string& name) {
  const std::string probe = "import importlib.util as u; print(bool(u.find_spec('" + name + "')))";
  return python.is_installed() && Workshop({}).run(python, {"-c", probe}).starts_with("True");
}

const Dataset& training_runs() {
  static const Dataset dataset =
      simulate({.programs = 12, .rows = 24, .burst_begin = 6, .burst_end = 16});
  return dataset;
}

/// With a small weight on every operation there is, of inputs that may be missing.
Model with_all_operations(Model model, Windowing windowing) {
  const std::vector<Input> inputs{{"instructions"}, {"cache-misses"}, {"branch-misses"}};
  model.plan = {model.plan.grid, windowing};
  Graph& graph = model.plan.graph;
  std::vector<NodeId> counts;
  counts.reserve(inputs.size());
  for (const Input& input : inputs) counts.push_back(graph.input(input));
  const auto log = [&](NodeId of) { return graph.add(Op::kLog, {of}); };
  for (const NodeId series :
       {log(graph.add(Op::kRate, {counts[0]})), log(graph.add(Op::kSum, counts)),
        log(graph.add(Op::kRatio, {counts[1], counts[2]})),
        graph.add(Op::kLogRatio, {counts[1], counts[0]})}) {
    for (const Op op : {Op::kMean, Op::kSpread, Op::kMeanStep, Op::kTrend})
      graph.output(graph.add(op, {series}));
    for (const double share : {0.0, 0.3, 1.0})
      graph.output(graph.add(Op::kQuantile, {series}, share));
    graph.output(log(graph.add(Op::kTotal, {series})));
    if (!windowing.whole_run() || windowing.sequences) continue;
    for (const Op op : {Op::kPhase, Op::kPhaseSpread})
      graph.output(graph.add(op, {series}, 0.1, 0.6));
  }
  graph.output(log(graph.add(Op::kDuration, {})));
  model.needs = {.coverage = {1, 0.5, 0}, .fewest_inputs = 2};
  model.words = {};
  model.calibration = {};

  const size_t features = graph.outputs().size();
  Random random(3);
  std::vector<float> weights(windowing.sequences ? lstm::Weights(features, 16).count() : features);
  for (float& weight : weights)
    weight = static_cast<float>(random.uniform() - 0.5) * (windowing.sequences ? 1 : 0.1F);
  const std::vector<float> zeros(features);
  model.detector = windowing.sequences
                       ? Form(Lstm({zeros, std::vector(features, 0.1F)}, 16, weights))
                       : Form(Linear(weights, zeros, 0));
  return model;
}

/// One of each form, as ordinary training gives it, and some that have every feature.
std::map<std::string, Model> models() {
  std::map<std::string, Model> all;
  for (const char* kind :
       {"boosted", "logistic", "svm", "svm-poly", "part", "bayes-net", "naive-bayes", "mlp"})
    all.emplace(kind, train(training_runs(), {.kind = kind, .window_steps = 2}).model);
  const Model& any = all.at("logistic");
  all.emplace("runs", with_all_operations(any, {}));
  all.emplace("windows", with_all_operations(any, {5, 2}));
  all.emplace("lstm", with_all_operations(any, {.sequences = true}));
  return all;
}

Job onnx_job_of(const Model& model) {
  std::vector<Recording> recordings;
  for (const LabelledRun& run : training_runs().runs) recordings.push_back(run.recording);
  return make_job(model, {.vectors = model.plan.windowing.whole_run() ? 60U : 400U}, recordings);
}

void expect_agreement(const Tool& python, const std::string& mode) {
  const testing::Scratch scratch;
  std::vector<std::string> arguments{testing::source_path("tests/export/run_onnx.py"), mode};
  const auto add = [&](const std::string& name, const Bundle& bundle) {
    for (const File& file : bundle.files) scratch.write(name + '/' + file.name, file.bytes);
    arguments.push_back(scratch.path(name));
  };
  const std::map<std::string, Model> all = models();
  for (const auto& [name, model] : all) add(name, write_onnx(onnx_job_of(model)));
  Model other = all.at("windows");
  other.calibration.intercept += 1e-3;
  Bundle mixed = write_onnx(onnx_job_of(all.at("windows")));
  mixed.files[0] = write_onnx(onnx_job_of(other)).files[0];
  add("mixed", mixed);

  const std::string printed = '\n' + Workshop({}).run(python, arguments);
  for (const auto& [name, model] : all) EXPECT_THAT(printed, HasSubstr('\n' + name + ": PASS"));
  EXPECT_THAT(printed, HasSubstr("mixed: FAIL"));
}

TEST(Onnx, PassesTheCheckerAndGivesTheModelsScoresInAPlainInterpreter) {
  if (!has_module(kDebianPython, "onnx")) GTEST_SKIP() << "no python3-onnx";
  expect_agreement(kDebianPython, "checker");
}

TEST(Onnx, GivesTheModelsScoresInOnnxRuntime) {
  if (!has_module(kPython, "onnxruntime")) GTEST_SKIP() << "python3 has no onnxruntime";
  expect_agreement(kPython, "runtime");
}

TEST(Onnx, VerifiesOrNamesTheMissingRuntime) {
  const Model model = train(training_runs(), {.kind = "oner", .window_steps = 1}).model;
  const Job job = onnx_job_of(model);
  const auto verify = [&] { return verify_onnx(job, write_onnx(job)); };
  if (has_module(kPython, "onnxruntime")) {
    EXPECT_THAT(verify(), HasSubstr("scores are within"));
  } else {
    EXPECT_THAT(verify, ThrowsMessage<Error>(HasSubstr("ONNX Runtime is needed")));
  }
}

TEST(Onnx, RefusesTraces) {
  Model model = train(training_runs(), {.kind = "oner", .window_steps = 1}).model;
  model.plan.graph.input({"pc", View::kRecurrence});
  EXPECT_THAT([&] { write_onnx(Job(model)); }, ThrowsMessage<Error>(HasSubstr("judges traces")));
}

TEST(Onnx, TestsAModelOfWholeRunsOnEveryRunThatHasRoom) {
  const Dataset& dataset = training_runs();
  const Model model = train(dataset, {.kind = "lstm", .window_steps = 0}).model;
  ASSERT_NE(model.plan.grid.kind, Grid::Kind::kWhole);
  std::vector<Recording> runs;
  runs.reserve(dataset.runs.size());
  for (const LabelledRun& run : dataset.runs) runs.push_back(run.recording);
  EXPECT_EQ(write_onnx(make_job(model, {.vectors = 2 * runs.size()}, runs)).real_vectors,
            runs.size());
}

}  // namespace
}  // namespace telltale::exporting
