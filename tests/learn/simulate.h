#pragma once

#include "formats/read.h"
#include "learn/dataset.h"
#include "support/files.h"
#include "support/simulated.h"

namespace telltale {

inline Dataset simulate(const testing::Simulation& simulation) {
  const testing::Scratch scratch;
  return make_dataset(read_recordings(scratch.write("t.csv", simulation.csv())).runs, "t.csv");
}

}  // namespace telltale
