// A latency benchmark that reads the time of day after each long lap of a pointer chase.
#include <sys/time.h>

#include "harness.h"

static void** position;

static void set_up(void) { position = own_ring(4 * MIB / LINE_BYTES, LINE_BYTES); }

static NOINLINE void memory_laps(void) {
  void** node = position;
  for (int lap = 0; lap < 4; ++lap) {
    struct timeval start, end;
    gettimeofday(&start, NULL);
    for (int hop = 0; hop < 20000; ++hop) node = *node;
    gettimeofday(&end, NULL);
    keep(end.tv_usec - start.tv_usec);
  }
  position = node;
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_laps};
  return run_workload(argc, argv, workload);
}
