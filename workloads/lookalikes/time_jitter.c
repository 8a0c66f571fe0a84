// Times without flushing: a histogram of the gaps between counter reads, which shows interruptions.
#include "cpu.h"

enum { BINS = 256 };

static unsigned histogram[BINS];

static NOINLINE void time_jitter(void) {
  uint64_t previous = ticks();
  for (int read = 0; read < 8192; ++read) {
    const uint64_t now = ticks();
    const uint64_t bin = (now - previous) / 64;
    ++histogram[bin < BINS ? bin : BINS - 1];
    previous = now;
  }
  keep(histogram[0]);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = time_jitter, .threads = 1};
  return run_workload(argc, argv, workload);
}
