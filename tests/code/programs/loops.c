// Loops of known shapes over the program's own buffer.
#include <stdint.h>
#include <time.h>

#define SEPARATE __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

char buffer[64 * 4096];
volatile uint64_t sink;

#ifdef __x86_64__
INLINED void flush(char* line) { __builtin_ia32_clflush(line); }
INLINED uint64_t ticks(void) { return __builtin_ia32_rdtsc(); }
#else
INLINED void flush(char* line) { __asm__ volatile("dc civac, %0" : : "r"(line) : "memory"); }
INLINED uint64_t ticks(void) {
  uint64_t now;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(now));
  return now;
}
#endif

SEPARATE void flush_helper(char* line) { flush(line); }
SEPARATE uint64_t timer_helper(void) { return ticks(); }
SEPARATE char load_helper(volatile char* line) { return *line; }

SEPARATE void reload_through_helpers(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    flush_helper(buffer + round);
    const uint64_t start = timer_helper();
    load_helper(buffer + round);
    sink = timer_helper() - start;
  }
}

SEPARATE void flush_by_clock(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    flush(buffer);
    clock_gettime(CLOCK_MONOTONIC, &end);
    sink = end.tv_nsec - start.tv_nsec;
  }
}

SEPARATE void persist_and_report(int lines) {
  const uint64_t start = ticks();
  for (int line = 0; line < lines; ++line) {
    flush(buffer + line * 64);  // The flush of persist_and_report.
  }
  sink = ticks() - start;
}

SEPARATE void* chase(void** next, int steps) {
  for (int step = 0; step < steps; ++step) next = *next;
  return next;
}

SEPARATE void stride(volatile char* lines, int count) {
  for (int line = 0; line < count; ++line) sink = lines[line * 4096];
}

int main(void) { return 0; }
