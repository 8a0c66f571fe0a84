// A latency benchmark that times each pass down a column of a large table.
#include "cpu.h"
#include "deadline.h"

enum { ROWS = 8192, ROW_BYTES = 2 * KIB };

static char (*table)[ROW_BYTES];

static void set_up(void) { table = own_buffer(ROWS * sizeof *table); }

static NOINLINE void memory_rows(void) {
  unsigned column = 0;
  UNTIL_DEADLINE {
    column = (column + LINE_BYTES) % ROW_BYTES;
    const uint64_t start = ordered_ticks();
    for (int row = 0; row < ROWS; ++row) touch(&table[row][column]);
    keep(ordered_ticks() - start);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_rows};
  return run_workload(argc, argv, workload);
}
