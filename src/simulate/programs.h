#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"

// What the simulated cores run.
namespace telltale::simulate {

struct Loop {
  double hz = 0;  ///< Iterations a second.
  double usual_s = 0;
  std::vector<size_t> next;  ///< The last loop of a program may also end it.
};

struct Program {
  std::string_view name;
  std::vector<Loop> loops;
};

/// In the shapes of MarCNNet's Figures 3 and 9, and a fourth. The frequencies are made up.
const std::vector<Program>& programs();

/// A stay in a loop.
struct Stint {
  std::string label;
  double hz = 0;
  double length_s = 0;
  /// Chooses the loop's waveform and jitter, which stay the same from run to run.
  uint64_t character = 0;
};

/// One run of a program on a core.
struct Script {
  const Program* program = nullptr;
  double start_s = 0;
  std::vector<Stint> stints;

  double time_of(size_t stint) const;
  double end_s() const { return time_of(stints.size()); }
};

Script benign_script(const Program& program, Random& random);

/// A harmless change of a script, in the shape that injected code would give it.
struct Injection {
  std::string_view name;
  /// Returns the first stint that it changed and the one after the last.
  std::pair<size_t, size_t> (*apply)(Script&, Random&);
};

const std::vector<Injection>& injections();

inline double between(Random& random, double least, double most) {
  return least + (most - least) * random.uniform();
}

}  // namespace telltale::simulate
