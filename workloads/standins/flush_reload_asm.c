// Flush+reload shape as one block of assembly on one line, with a delay loop between probes.
#include "harness.h"

static char line[LINE_BYTES];

static NOINLINE void flush_reload_asm(void) {
  uint64_t total = 0;
  for (int probe = 0; probe < 500; ++probe) {
    uint32_t elapsed;
    __asm__ volatile(
        "mfence\n\t"
        "lfence\n\t"
        "rdtsc\n\t"
        "lfence\n\t"
        "mov %%eax, %%r8d\n\t"
        "movzbl (%1), %%eax\n\t"
        "lfence\n\t"
        "rdtsc\n\t"
        "sub %%r8d, %%eax\n\t"
        "clflush (%1)"
        : "=&a"(elapsed)
        : "r"(line)
        : "rdx", "r8", "memory", "cc");
    total += elapsed;
    for (volatile int delay = 0; delay < 200; ++delay) continue;
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = flush_reload_asm};
  return run_workload(argc, argv, workload);
}
