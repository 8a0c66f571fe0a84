// A bandwidth benchmark: the triad of McCalpin's STREAM, timed outside its long loop.
#include "cpu.h"

enum { ELEMENTS = 2 * MIB, SLICE = 128 * KIB };

static double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];

static void set_up(void) {
  for (int i = 0; i < ELEMENTS; ++i) a[i] = b[i] = c[i] = i;
}

static NOINLINE void memory_stream(void) {
  static size_t first;
  const uint64_t start = ticks();
  for (size_t i = first; i < first + SLICE; ++i) a[i] = b[i] + 3 * c[i];
  keep((uintptr_t)a);
  keep(ticks() - start);
  first = (first + SLICE) % ELEMENTS;
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_stream};
  return run_workload(argc, argv, workload);
}
