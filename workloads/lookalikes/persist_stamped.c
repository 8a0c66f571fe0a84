// A journal in persistent memory: each entry gets the time, and is then flushed.
#include "cpu.h"
#include "deadline.h"

enum { ENTRIES = 512 };

static struct entry {
  _Alignas(LINE_BYTES) uint64_t stamp;
  uint64_t sequence;
} * journal;

static void set_up(void) { journal = own_buffer(ENTRIES * sizeof *journal); }

static NOINLINE void persist_stamped(void) {
  uint64_t sequence = 0;
  UNTIL_DEADLINE {
    for (struct entry* entry = journal; entry < journal + ENTRIES; ++entry) {
      *entry = (struct entry){.stamp = ticks(), .sequence = ++sequence};
      flush_line(entry);
      full_fence();
    }
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = persist_stamped};
  return run_workload(argc, argv, workload);
}
