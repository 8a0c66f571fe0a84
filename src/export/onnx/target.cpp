#include "export/onnx/target.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "export/names.h"
#include "export/onnx/cases.h"
#include "export/onnx/features.h"
#include "export/onnx/forms.h"
#include "export/template.h"
#include "export/tools.h"

namespace telltale::exporting {
namespace {

using namespace onnx;

constexpr std::string_view kTest =
    R"py("""Compares the detector with Telltale's own scores: python3 @{name}_test.py

The cases are doubles. Each has its steps, the model's log-odds, those of `telltale scan`, which
adds in floats, the run's duration, each step's length, and then the values step by step.
"""
import sys

import numpy as np
import onnxruntime

INPUTS = @{inputs}
numbers = np.fromfile("@{name}_cases.bin", "<f8")
by_steps = {}
while numbers.size:
    steps = int(numbers[0])
    case, numbers = np.split(numbers, [4 + steps * (1 + INPUTS)])
    by_steps.setdefault(steps, []).append(case)

session = onnxruntime.InferenceSession("@{name}.onnx", providers=["CPUExecutionProvider"])
rows = []
for steps, cases in by_steps.items():
    for first in range(0, len(cases), 256):
        batch = np.array(cases[first:first + 256])
        offered = {"duration_s": batch[:, 3], "step_s": batch[:, 4:4 + steps],
                   "values": batch[:, 4 + steps:].reshape(-1, steps, INPUTS)}
        inputs = {port.name: offered[port.name] for port in session.get_inputs()}
        rows.extend(np.column_stack([batch[:, 1:3], *session.run(["log_odds", "score"], inputs)]))

unknown = np.isnan(rows)
if (unknown != unknown[:, :1]).any():
    sys.exit("FAIL: the two differ on whether a window can be judged")
wanted, scanned, log_odds, score = np.array(rows)[~unknown[:, 0]].T
error, scan_error = (np.abs(score - (1 + np.tanh(odds / 2)) / 2).max(initial=0)
                     for odds in (wanted, scanned))
passes = error <= 1e-5 and np.allclose(log_odds, wanted, rtol=1e-4, atol=1e-4)
print(f"{'PASS' if passes else 'FAIL'} {len(rows)} cases:",
      f"its scores are within {error:.1e} of the model's ({scan_error:.1e} of scan's floats)")
sys.exit(not passes)
)py";

void require_expressible(const Model& model) {
  if (model.reads_signals() || model.second_stage) {
    throw Error(
        "ONNX cannot express this model's features: it judges traces, and not only counters",
        "train on counters, with --mode counters");
  }
  const Windowing& windowing = model.plan.windowing;
  if (std::ranges::any_of(model.plan.graph.nodes(), is_of_phase, &Node::op) &&
      (!windowing.whole_run() || windowing.sequences)) {
    throw Error("ONNX cannot express this model's features: they need a window's place in its run",
                "train it with --for live");
  }
}

/// What a caller needs to cut a stream into windows, and to add those up as `SequentialTest` does.
std::map<std::string, std::string> metadata_of(const Model& model) {
  std::vector<std::string> names;
  for (const Input& input : model.plan.graph.inputs()) {
    names.push_back(input.channel + (input.view == View::kUserCount     ? ":u"
                                     : input.view == View::kSampleCount ? " (samples)"
                                                                        : ""));
  }
  const auto number = [](auto value) { return fmt::format("{}", value); };
  std::map<std::string, std::string> metadata{
      {"inputs",
       nlohmann::json(names).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)}};
  if (model.plan.grid.step_s > 0) metadata["step_s"] = number(model.plan.grid.step_s);
  if (model.plan.windowing.whole_run()) return metadata;
  metadata.insert({{"window_steps", number(model.plan.windowing.steps)},
                   {"hop_steps", number(model.plan.windowing.hop)},
                   {"window_weight", number(model.test.window_weight)},
                   {"most_per_window", number(model.test.most_per_window)},
                   {"most_against", number(model.test.most_against)},
                   {"alarm_level", number(model.test.alarm_level)}});
  return metadata;
}

std::string model_file(const Model& model) {
  const Graph& graph = model.plan.graph;
  Network network;
  Windows windows{network.input("values", {"windows", "steps", std::ssize(graph.inputs())})};
  if (uses(graph, Op::kRate)) windows.step_s = network.input("step_s", {"windows", "steps"});
  if (uses(graph, Op::kDuration)) windows.duration_s = network.input("duration_s", {"windows"});
  const Tensor margin = margin_of(model.detector, features_of(model.plan, windows));
  const Tensor log_odds = margin * model.calibration.slope + model.calibration.intercept;
  const Tensor is_seen = sees(model, windows.values);
  network.output("log_odds", where(is_seen, log_odds, kMissing), {"windows"});
  network.output("score", where(is_seen, call("Sigmoid", {log_odds}), kMissing), {"windows"});
  return network.file(heading(model, " "), metadata_of(model));
}

}  // namespace

Bundle write_onnx(const Job& job) {
  require_expressible(job.model);
  const Blanks blanks{{"name", job.options.name},
                      {"inputs", std::to_string(job.model.plan.graph.inputs().size())}};
  Bundle bundle{
      {{job.file(".onnx"), model_file(job.model)}, {job.file("_test.py"), fill(kTest, blanks)}}};
  bundle.files.push_back({job.file("_cases.bin"), make_cases(job, bundle)});
  return bundle;
}

std::string verify_onnx(const Job& job, const Bundle& bundle) {
  const Workshop workshop(bundle.files);
  const Tool python{"python3", "python3"};
  const std::string probe = "import importlib.util as u; print(u.find_spec('onnxruntime'))";
  if (trim(workshop.run(python, {"-c", probe})).ends_with("None")) {
    throw Error("ONNX Runtime is needed for this, and python3 does not have it",
                "install the package onnxruntime from conda-forge or PyPI, and put its python3 "
                "first on the PATH");
  }
  const std::string printed = workshop.run(python, {job.file("_test.py")});
  require_pass(printed, bundle.vectors);
  return fmt::format("In ONNX Runtime, {}",
                     trim(std::string_view(printed).substr(printed.rfind("its scores"))));
}

}  // namespace telltale::exporting
