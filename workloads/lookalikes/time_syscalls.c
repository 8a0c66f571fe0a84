// Times without flushing: the latency of a trivial system call.
#include <unistd.h>

#include "cpu.h"

static NOINLINE void time_syscalls(void) {
  uint64_t total = 0;
  for (int call = 0; call < 512; ++call) {
    const uint64_t start = ordered_ticks();
    load_fence();
    keep(getppid());
    total += ordered_ticks() - start;
    load_fence();
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = time_syscalls};
  return run_workload(argc, argv, workload);
}
