// Times without flushing: a fenced microbenchmark of a few divisions.
#include "cpu.h"

static NOINLINE void time_arithmetic(void) {
  uint64_t fastest = UINT64_MAX, value = next_random();
  for (int trial = 0; trial < 1024; ++trial) {
    load_fence();
    const uint64_t start = ticks();
    load_fence();
    for (int i = 0; i < 8; ++i) value = value * 6364136223846793005 + value / (trial + 3);
    keep(value);
    const uint64_t elapsed = ordered_ticks() - start;
    load_fence();
    if (elapsed < fastest) fastest = elapsed;
  }
  keep(fastest);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = time_arithmetic};
  return run_workload(argc, argv, workload);
}
