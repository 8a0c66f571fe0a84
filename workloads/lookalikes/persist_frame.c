// Flushes without timing: draw a frame and flush it between full fences, as a driver does for a
// device that does not snoop the cache.
#include "cpu.h"

enum { PIXELS = 32768 };

static uint32_t* frame;

static void set_up(void) { frame = own_buffer(PIXELS * sizeof *frame); }

static NOINLINE void persist_frame(void) {
  for (int i = 0; i < PIXELS; ++i) frame[i] = frame[i] / 2 + i;
  full_fence();
  for (size_t i = 0; i < PIXELS; i += LINE_BYTES / sizeof *frame) flush_line(&frame[i]);
  full_fence();
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = persist_frame};
  return run_workload(argc, argv, workload);
}
