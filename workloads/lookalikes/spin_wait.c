// Times without flushing: a short delay that spins on the cycle counter.
#include "cpu.h"

static NOINLINE void spin_wait(void) {
  for (int wait = 0; wait < 8; ++wait) {
    const uint64_t deadline = ticks() + 25000;
    while (ticks() < deadline) relax();
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = spin_wait};
  return run_workload(argc, argv, workload);
}
