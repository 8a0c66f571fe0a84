#include "support/simulated.h"

#include <fmt/core.h>

#include <vector>

#include "base/random.h"

namespace telltale::testing {

std::string Simulation::csv() const {
  Random random(seed);
  const auto around = [&](double value) { return value * (0.8 + 0.4 * random.uniform()); };
  std::vector<std::string> kinds;
  for (int program = 0; program < programs; ++program) {
    const char* malice = !two_behaviours ? "malicious" : program % 4 == 1 ? "cache" : "branch";
    kinds.emplace_back(program % 2 == 0 ? "benign" : malice);
  }
  std::vector<std::string> labels = kinds;
  if (shuffle_labels) random.shuffle(labels);

  std::string text = "run,program,site,label,time,instructions,cache-misses,branch-misses\n";
  for (int program = 0; program < programs; ++program) {
    // Each program has a fingerprint that a model could learn by heart.
    const double speed = 1e6 * (1 + 9 * random.uniform());
    for (int run = 0; run < 2; ++run) {
      for (int row = 0; row < rows; ++row) {
        const bool burst = kinds[program] != "benign" && row >= burst_begin && row < burst_end;
        const bool branchy = kinds[program] == "branch";
        text += fmt::format("p{0}r{1},p{0},site{2},{3},{4:.1f},{5:.0f},{6:.0f},{7:.0f}\n", program,
                            run, program / 2 % 3,
                            label_each_row && !burst ? "benign" : labels[program], 0.1 * (row + 1),
                            around(speed), around(speed * (burst && !branchy ? 0.05 : 0.001)),
                            around(speed * (burst && branchy ? 0.2 : 0.01)));
      }
    }
  }
  return text;
}

}  // namespace telltale::testing
