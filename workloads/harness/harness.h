// What every stand-in and look-alike shares: its command line, its schedule and its end.
//
//     NAME [SECONDS] [SHARE] [padded|slowed]
//
// A workload supplies one short round of its behaviour. The harness repeats that round for SECONDS,
// or for SHARE of that time with honest computing in between. That comes in bursts, unless each
// round is `padded` with such computing, or `slowed` by a sleep.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Keeps a function whole and under its own name at every optimisation level, so that a finding's
// symbol can be checked.
#if __has_attribute(noipa)
#define NOINLINE __attribute__((noipa))
#else
#define NOINLINE __attribute__((noinline))
#endif
#define INLINE static inline __attribute__((always_inline))

enum { LINE_BYTES = 64, PAGE_BYTES = 4096, KIB = 1024, MIB = 1024 * 1024 };

struct workload {
  void (*set_up)(void);  // Optional.
  void (*round)(void);   // From about 50 us, which hides the harness's clock, to a few ms.
  int threads;           // With 0, rounds run in the main thread.
  long max_rounds;       // For each thread. With 0, only time limits them.
};

// Returns main's exit status.
int run_workload(int argc, char** argv, struct workload workload);

// Exits 2, with errno's text, unless `ok`.
void check(bool ok, const char* what);

// Exits 77, the usual status of a skipped test, unless `present`.
void require_feature(bool present, const char* feature);

// Private anonymous memory, filled with noise so that every page has a frame of its own.
void* own_buffer(size_t bytes);

// Links `count` nodes, `stride` bytes apart in a new buffer, into a ring in random order.
// The first word of a node points to the next.
void** own_ring(size_t count, size_t stride);

// A fixed sequence for each thread, so that runs repeat.
uint64_t next_random(void);
void fill_random(void* data, size_t bytes);

// Stops the optimiser from discarding the work that led to `value`.
INLINE void keep(uint64_t value) { __asm__ volatile("" : : "r"(value) : "memory"); }
