// Times the LSTM on simulated sequences: scoring beside ONNX Runtime, and an epoch of training.
// lstm.py leaves the model in the folder, and takes the epoch's windows from there.

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "harness.h"
#include "learn/networks/lstm_trainer.h"
#include "lstm/simulated_sequences.h"
#include "onnx_graph.h"

namespace telltale::bench {
namespace {

using Json = nlohmann::json;
using testing::SequenceRecipe;
using testing::SimulatedSequences;

constexpr size_t kFeatures = 16;
constexpr size_t kHidden = 32;
constexpr size_t kSteps = 50;
constexpr SequenceRecipe kWindows{20'000, kSteps, kSteps, kFeatures, 8, 32, 1};

Standardiser unchanged(size_t features) {
  return {std::vector<float>(features), std::vector<float>(features, 1)};
}

Lstm read_model(const std::string& path) {
  lstm::Weights weights(kFeatures, kHidden);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(weights.values.data()), weights.count() * sizeof(float))) {
    throw system_failure(path, "cannot read");
  }
  return {unchanged(kFeatures), kHidden, weights.values};
}

struct OnnxLstm : OnnxGraph {
  using OnnxGraph::OnnxGraph;
  float margin(const Sequence& sequence) {
    return *run({sequence.row(0).data(), kSteps * kFeatures});
  }
};

/// Each side's best time for a window. They take turns, so that all meet the same load.
Json time_scoring(const std::string& folder, std::span<const SequenceExample> windows) {
  const Lstm form = read_model(folder + "/lstm.f32");
  OnnxLstm whole(folder + "/lstm.onnx");
  OnnxLstm layer(folder + "/lstm-layer.onnx");
  for (const SequenceExample& window : windows) {
    if (std::abs(form.margin(window.sequence) - whole.margin(window.sequence)) > 1e-5) {
      throw Error("ONNX Runtime gives another margin");
    }
  }
  Json best_s;
  const auto take_turn = [&](const char* name, auto& side) {
    const double pass_s = cpu_seconds([&] {
      for (const SequenceExample& window : windows) side.margin(window.sequence);
    });
    best_s[name] = std::min(best_s.contains(name) ? best_s[name].get<double>() : HUGE_VAL,
                            pass_s / windows.size());
  };
  for (int turn = 0; turn < 100; ++turn) {
    take_turn("ours", form);
    take_turn("whole", whole);
    take_turn("layer", layer);
  }
  return best_s;
}

Json time_epoch(const std::string& folder, std::span<const SequenceExample> windows) {
  std::ofstream file(folder + "/lstm-windows.f32", std::ios::binary);
  for (const SequenceExample& window : windows) {
    file.write(reinterpret_cast<const char*>(window.sequence.row(0).data()),
               kSteps * kFeatures * sizeof(float));
  }
  const LstmSettings settings;
  const std::vector<float> emphasis(kFeatures, 1);
  LstmTrainer trainer(windows, random_lstm(unchanged(kFeatures), emphasis, settings), emphasis,
                      settings);
  double best_s = HUGE_VAL;
  for (int epoch = 0; epoch < 3; ++epoch) {
    best_s = std::min(best_s, cpu_seconds([&] {
                        for (size_t i = 0; i < windows.size(); i += settings.batch)
                          trainer.update();
                      }));
  }
  return {{"seconds", best_s}, {"batch", settings.batch}};
}

void measure(const std::string& folder) {
  set_thread_limit(1);
  const SimulatedSequences windows(kWindows, 1);
  const Json figures{{"scoring", time_scoring(folder, std::span(windows.examples).first(200))},
                     {"epoch", time_epoch(folder, windows.examples)}};
  fmt::print("{}\n", figures.dump());
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_path(argc, argv, telltale::bench::measure);
}
