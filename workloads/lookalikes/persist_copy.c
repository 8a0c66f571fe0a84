// Flushes without timing: copy a page, write it back with clflushopt, and fence once.
#include <string.h>

#include "cpu.h"

enum { PAGES = 64 };

static char (*source)[PAGE_BYTES], (*target)[PAGE_BYTES];

static void set_up(void) {
  require_feature(has_extension(bit_CLFLUSHOPT), "clflushopt");
  source = own_buffer(PAGES * sizeof *source);
  target = own_buffer(PAGES * sizeof *target);
}

static NOINLINE void persist_copy(void) {
  for (int page = 0; page < PAGES; ++page) {
    memcpy(target[page], source[page], PAGE_BYTES);
    for (int offset = 0; offset < PAGE_BYTES; offset += LINE_BYTES) {
      __asm__ volatile("clflushopt %0" : "+m"(target[page][offset]) : : "memory");
    }
    store_fence();
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = persist_copy};
  return run_workload(argc, argv, workload);
}
