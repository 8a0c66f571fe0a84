// Prime+probe shape on large sets: prime by writing, wait, then time every load by itself.
#include "cpu.h"

enum { WAYS = 64, STRIDE = 128 * KIB, SETS = 16, BINS = 32 };

static char* buffer;
static unsigned histogram[BINS];

static void set_up(void) { buffer = own_buffer(WAYS * STRIDE); }

static NOINLINE void prime_probe_each(void) {
  for (int set = 0; set < SETS; ++set) {
    char* first = buffer + set * LINE_BYTES;
    for (int way = 0; way < WAYS; ++way) ++first[way * STRIDE];
    for (volatile int delay = 0; delay < 500; ++delay) continue;
    for (int way = WAYS - 1; way >= 0; --way) {
      full_fence();
      const uint64_t start = ticks();
      load_fence();
      touch(first + way * STRIDE);
      load_fence();
      const uint64_t bin = (ticks() - start) / 16;
      ++histogram[bin < BINS ? bin : BINS - 1];
    }
  }
  keep(histogram[0]);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_each};
  return run_workload(argc, argv, workload);
}
