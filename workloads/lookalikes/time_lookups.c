// A profiled program: it times each binary search of a table.
#include "deadline.h"

enum { KEYS = 64 * KIB };

static uint32_t* keys;

static void set_up(void) {
  keys = own_buffer(KEYS * sizeof *keys);
  for (uint32_t i = 0; i < KEYS; ++i) keys[i] = 3 * i;
}

static NOINLINE bool time_lookups_find(uint32_t key) {
  for (size_t low = 0, high = KEYS; low < high;) {
    const size_t middle = (low + high) / 2;
    if (keys[middle] == key) return true;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return false;
}

static NOINLINE void time_lookups(void) {
  UNTIL_DEADLINE {
    for (int i = 0; i < 256; ++i) {
      const uint32_t key = next_random() % (3 * KEYS);
      const int64_t start = clock_now_ns();
      keep(time_lookups_find(key));
      keep(clock_now_ns() - start);
    }
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = time_lookups};
  return run_workload(argc, argv, workload);
}
