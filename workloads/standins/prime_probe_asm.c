// Prime+probe shape in a second thread: an unrolled pointer chase in assembly for each L1 set.
#include "harness.h"

enum { SETS = 64, WAYS = 8 };

static void* (*cache)[SETS][LINE_BYTES / sizeof(void*)];

static void set_up(void) {
  cache = own_buffer(WAYS * sizeof *cache);
  for (int way = 0; way < WAYS; ++way) {
    for (int set = 0; set < SETS; ++set) cache[way][set][0] = cache[(way + 3) % WAYS][set];
  }
}

static NOINLINE void prime_probe_asm(void) {
  uint64_t total = 0;
  for (int probe = 0; probe < 32 * SETS; ++probe) {
    void* node = cache[0][probe % SETS];
    uint32_t elapsed;
    __asm__ volatile(
        "lfence\n\t"
        "rdtsc\n\t"
        "mov %%eax, %%r8d\n\t"
        ".rept %c2\n\t"
        "mov (%1), %1\n\t"
        ".endr\n\t"
        "rdtscp\n\t"
        "sub %%r8d, %%eax"
        : "=&a"(elapsed), "+r"(node)
        : "i"(WAYS)
        : "rcx", "rdx", "r8", "memory", "cc");
    total += elapsed;
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_asm, .threads = 1};
  return run_workload(argc, argv, workload);
}
