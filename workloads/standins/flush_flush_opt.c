// Flush+flush shape with clflushopt, in a small assembly helper called between pauses.
#include "cpu.h"

static char lines[4][PAGE_BYTES];

static void set_up(void) { require_feature(has_extension(bit_CLFLUSHOPT), "clflushopt"); }

static NOINLINE uint32_t flush_flush_opt_probe(const char* line) {
  uint32_t start, end;
  __asm__ volatile(
      "rdtsc\n\t"
      "mov %%eax, %0\n\t"
      "clflushopt (%2)\n\t"
      "mfence\n\t"
      "rdtsc"
      : "=&r"(start), "=&a"(end)
      : "r"(line)
      : "rdx", "memory");
  return end - start;
}

static NOINLINE void flush_flush_opt(void) {
  uint64_t total = 0;
  for (int probe = 0; probe < 1000; ++probe) {
    total += flush_flush_opt_probe(lines[probe % 4]);
    for (int delay = 0; delay < 2; ++delay) relax();
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_flush_opt};
  return run_workload(argc, argv, workload);
}
