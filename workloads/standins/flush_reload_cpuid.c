// Flush+reload shape serialised by cpuid. That traps in a virtual machine, and takes most samples.
#include "cpu.h"

static char line[LINE_BYTES];

INLINE void serialise(void) {
  unsigned leaf = 0;
  __asm__ volatile("cpuid" : "+a"(leaf) : : "rbx", "rcx", "rdx", "memory");
}

static NOINLINE void flush_reload_cpuid(void) {
  uint64_t totals[2] = {0, 0};
  for (int probe = 0; probe < 64; ++probe) {
    const bool flushed = probe % 2;
    if (flushed) flush_line(line);
    serialise();
    const uint64_t start = ticks();
    touch(line);
    totals[flushed] += ordered_ticks() - start;
    serialise();
  }
  keep(totals[1] - totals[0]);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = flush_reload_cpuid};
  return run_workload(argc, argv, workload);
}
