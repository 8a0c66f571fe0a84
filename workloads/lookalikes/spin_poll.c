// Times without flushing: poll a flag until a timeout on the cycle counter, as a packet loop does.
#include <stdatomic.h>

#include "cpu.h"

static atomic_bool work_arrived;

static NOINLINE void spin_poll(void) {
  const uint64_t start = ordered_ticks();
  while (!work_arrived && ordered_ticks() - start < 200000) continue;
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = spin_poll};
  return run_workload(argc, argv, workload);
}
