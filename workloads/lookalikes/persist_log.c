// Flushes without timing: a persistent-memory log writes each record back, then its tail pointer.
#include "cpu.h"

enum { RECORDS = 16384, WORDS = LINE_BYTES / sizeof(uint64_t) };

static uint64_t (*records)[WORDS];
static uint64_t tail;

static void set_up(void) { records = own_buffer(RECORDS * sizeof *records); }

static NOINLINE void persist_log(void) {
  for (int append = 0; append < 512; ++append) {
    uint64_t* record = records[tail % RECORDS];
    for (size_t i = 0; i < WORDS; ++i) record[i] = tail * 31 + i;
    flush_line(record);
    store_fence();
    ++tail;
    flush_line(&tail);
    store_fence();
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = persist_log};
  return run_workload(argc, argv, workload);
}
