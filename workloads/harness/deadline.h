// For a form that watches the clock in its own outer loop, as real programs do.
#pragma once

#include <time.h>

#include "harness.h"

enum { ROUND_NS = 1000000 };

static inline int64_t clock_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// Repeats the statement that follows for the length of a round.
#define UNTIL_DEADLINE for (const int64_t end = clock_now_ns() + ROUND_NS; clock_now_ns() < end;)
