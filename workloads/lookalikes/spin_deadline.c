// Waits for a flag that never comes, by a fenced counter and then by the clock.
#include "cpu.h"
#include "deadline.h"

static volatile bool ready;

static NOINLINE void spin_deadline(void) {
  UNTIL_DEADLINE {
    const uint64_t give_up = ordered_ticks() + 200000;
    do load_fence();
    while (!ready && ticks() < give_up);
    const int64_t give_up_ns = clock_now_ns() + 50000;
    while (!ready && clock_now_ns() < give_up_ns) continue;
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = spin_deadline};
  return run_workload(argc, argv, workload);
}
