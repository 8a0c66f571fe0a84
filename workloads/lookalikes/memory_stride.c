// A cache-size benchmark: long runs of loads at strides from a line to 64 KiB, each timed whole.
#include "cpu.h"

enum { BYTES = 8 * MIB, STRIDES = 11 };

static char* buffer;

static void set_up(void) { buffer = own_buffer(BYTES); }

static NOINLINE void memory_stride(void) {
  static unsigned sweeps;
  const size_t stride = (size_t)LINE_BYTES << sweeps++ % STRIDES;
  full_fence();
  const uint64_t start = ticks();
  for (size_t load = 0; load < 65536; ++load) touch(buffer + load * stride % BYTES);
  full_fence();
  keep(ticks() - start);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_stride};
  return run_workload(argc, argv, workload);
}
