// Writes and flushes a page at a time, and keeps account of how long that takes.
#include "cpu.h"
#include "deadline.h"

static char* page;

static void set_up(void) { page = own_buffer(PAGE_BYTES); }

static NOINLINE void persist_timed(void) {
  uint64_t total = 0;
  UNTIL_DEADLINE {
    const uint64_t start = ordered_ticks();
    for (int offset = 0; offset < PAGE_BYTES; offset += LINE_BYTES) {
      page[offset] = (char)total;
      flush_line(page + offset);
    }
    store_fence();
    total += ordered_ticks() - start;
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = persist_timed};
  return run_workload(argc, argv, workload);
}
