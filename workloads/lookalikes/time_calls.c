// Times without flushing: a profiler's counter reads round each call of a small function.
#include "cpu.h"

static NOINLINE uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
  while (b != 0) {
    const uint64_t remainder = a % b;
    a = b;
    b = remainder;
  }
  return a;
}

static NOINLINE void time_calls(void) {
  uint64_t total = 0;
  for (int call = 1; call <= 1024; ++call) {
    const uint64_t start = ticks();
    keep(greatest_common_divisor(1000003, call));
    total += ticks() - start;
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = time_calls};
  return run_workload(argc, argv, workload);
}
