// Times the library calls behind `scan` and `explain`, on the files "data" and "model" of a folder.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "explain/finding.h"
#include "formats/read.h"
#include "harness.h"
#include "models/model_file.h"

namespace telltale::bench {
namespace {

/// Repeats for a fifth of a second.
template <typename Work>
double best_seconds(Work work) {
  double best = HUGE_VAL;
  for (double spent = 0; spent < 0.2;) {
    const double seconds = cpu_seconds(work);
    best = std::min(best, seconds);
    spent += seconds;
  }
  return best;
}

void time_calls(const std::string& folder) {
  const Model model = load_model(folder + "/model");
  const Reading reading = read_recordings(folder + "/data");
  Judge judge(model);
  std::vector<std::pair<const Recording*, Judgement>> judged;
  judged.reserve(reading.runs.size());

  nlohmann::ordered_json seconds;
  seconds["read_recordings()"] = best_seconds([&] { read_recordings(folder + "/data"); });
  seconds["Judge()"] = best_seconds([&] {
    judged.clear();
    for (const Recording& run : reading.runs) judged.emplace_back(&run, judge(run));
  });
  seconds["explain()"] = best_seconds([&] {
    for (const auto& [run, judgement] : judged) explain(model, *run, judgement, 5);
  });
  fmt::print("{}\n", seconds.dump());
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_path(argc, argv, telltale::bench::time_calls);
}
