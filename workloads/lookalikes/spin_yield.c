// Waits for a flag that never comes, and yields the processor between looks.
#include <sched.h>

#include "deadline.h"

static volatile bool ready;

static NOINLINE void spin_yield(void) {
  UNTIL_DEADLINE {
    for (int look = 0; look < 64 && !ready; ++look) sched_yield();
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = spin_yield};
  return run_workload(argc, argv, workload);
}
