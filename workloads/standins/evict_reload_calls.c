// Evict+reload shape that spends nearly all its time in a function that only evicts.
#include "cpu.h"
#include "deadline.h"

enum { EVICTORS = 600, STRIDE = 8 * KIB };

static char* buffer;

static void set_up(void) { buffer = own_buffer((EVICTORS + 1) * STRIDE); }

static NOINLINE void evict_reload_calls_evict(const char* line) {
  for (int i = EVICTORS; i > 0; --i) touch(line + i * STRIDE);
}

static NOINLINE void evict_reload_calls(void) {
  UNTIL_DEADLINE {
    for (int offset = 0; offset < KIB; offset += LINE_BYTES) {
      evict_reload_calls_evict(buffer + offset);
      const uint64_t start = ordered_ticks();
      touch(buffer + offset);
      keep(ordered_ticks() - start);
    }
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = evict_reload_calls};
  return run_workload(argc, argv, workload);
}
