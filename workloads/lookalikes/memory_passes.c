// A bandwidth benchmark that reads the clock round each pass, and keeps the best of several.
#include <time.h>

#include "harness.h"

enum { WORDS = 2 * MIB / sizeof(uint64_t) };
static uint64_t words[WORDS];

static void set_up(void) {
  for (size_t i = 0; i < WORDS; ++i) words[i] = i;
}

static NOINLINE void memory_passes(void) {
  long best_ns = 1000000000;
  for (int pass = 0; pass < 8; ++pass) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t i = 0; i < WORDS; i += 8) (void)*(volatile uint64_t*)&words[i];
    clock_gettime(CLOCK_MONOTONIC, &end);
    const long ns = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    if (ns < best_ns) best_ns = ns;
  }
  keep(best_ns);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_passes};
  return run_workload(argc, argv, workload);
}
