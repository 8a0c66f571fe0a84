// Times without flushing: keep a steady pace by polling clock_gettime.
#include <time.h>

#include "harness.h"

static NOINLINE void clock_poll(void) {
  struct timespec start, now;
  clock_gettime(CLOCK_MONOTONIC, &start);
  do {
    clock_gettime(CLOCK_MONOTONIC, &now);
  } while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 200000);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = clock_poll};
  return run_workload(argc, argv, workload);
}
