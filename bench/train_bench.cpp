// Times training, and leaves in a folder what the peers need: the examples, and models to score.

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "harness.h"
#include "learn/learners/id3.h"
#include "models.h"

namespace telltale::bench {
namespace {

using Json = nlohmann::json;

/// As 32-bit floats: each row's features, then its label.
void save(const Examples& examples, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  std::array<float, kFeatures + 1> record;
  for (size_t row = 0; row < examples.labels.size(); ++row) {
    std::ranges::copy(examples.rows.row(row), record.begin());
    record.back() = examples.labels[row];
    file.write(reinterpret_cast<const char*>(record.data()), sizeof record);
  }
}

void save(const TreeEnsemble& model, const std::string& path) {
  Json trees;
  for (const Tree& tree : model.trees()) {
    Json& nodes = trees.emplace_back();
    // The bias goes into the first tree, which every peer can hold.
    const float bias = trees.size() == 1 ? model.bias() : 0;
    for (const TreeNode& node : tree) {
      nodes.push_back({node.left, node.feature, node.threshold, node.value + bias});
    }
  }
  std::ofstream(path) << trees;
}

void save(const Perceptron& model, const std::string& path) {
  Json saved{{"centers", model.standard().centers},
             {"scales", model.standard().scales},
             {"bias", model.bias()}};
  for (const auto& [weights, bias, output] : model.units()) {
    saved["weights"].push_back(weights);
    saved["biases"].push_back(bias);
    saved["outputs"].push_back(output);
  }
  std::ofstream(path) << saved;
}

template <typename Fit>
Json time_training(const Examples& training, const Examples& held_out, Fit fit) {
  constexpr int kRepeats = 3;
  TreeEnsemble model({}, kFeatures);
  double best_s = HUGE_VAL;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    best_s = std::min(best_s, cpu_seconds([&] { model = fit(training); }));
  }
  double right = 0;
  for (size_t row = 0; row < held_out.labels.size(); ++row) {
    right += (model.margin(held_out.rows.row(row)) > 0) == held_out.labels[row];
  }
  return {{"seconds", best_s}, {"accuracy", right / held_out.labels.size()}};
}

void measure(const std::string& folder) {
  set_thread_limit(1);
  save(boosted_model(), folder + "/boosted.trees");
  save(forest_model(), folder + "/forest.trees");
  save(perceptron_model(), folder + "/perceptron.json");

  const Examples large = simulate(1'000'000, 2);
  const Examples medium = simulate(100'000, 3);
  const Examples held_out = simulate(50'000, 4);
  save(large, folder + "/large.f32");
  save(medium, folder + "/medium.f32");
  save(held_out, folder + "/held-out.f32");

  const auto tree = [](const Examples& examples) { return fit_id3(examples, 0); };
  const auto boosted = [](const Examples& examples) { return fit_boosted(examples, {}); };
  const Json figures{{"tree", time_training(large, held_out, tree)},
                     {"boosted", time_training(medium, held_out, boosted)}};
  fmt::print("{}\n", figures.dump());
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_path(argc, argv, telltale::bench::measure);
}
