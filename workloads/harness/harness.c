#include "harness.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "honest.h"

enum { MAX_SECONDS = 60, GRACE_SECONDS = 5, MAX_THREADS = 8 };
enum { MIN_PERIOD_NS = 20000000, MAX_PERIOD_NS = 50000000 };

enum dilution { BURSTS, PADDED, SLOWED };

struct schedule {
  struct workload workload;
  double share;
  int64_t end_ns;
  enum dilution dilution;
};

static atomic_bool interrupted;

static void interrupt(int signal_number) {
  (void)signal_number;
  interrupted = true;
}

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static bool before(int64_t deadline_ns) { return !interrupted && now_ns() < deadline_ns; }

static void pause_until(int64_t end_ns, enum dilution dilution) {
  const struct timespec end = {end_ns / 1000000000, end_ns % 1000000000};
  while (before(end_ns)) {
    if (dilution == SLOWED) {
      clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
    } else {
      compute_honestly();
    }
  }
}

static void* follow_schedule(void* argument) {
  const struct schedule* schedule = argument;
  const int64_t end_ns = schedule->end_ns;
  long rounds_left = schedule->workload.max_rounds;
  while (before(end_ns)) {
    // Periods vary, so that bursts cannot stay in step with a sampling timer.
    const int64_t period_ns = MIN_PERIOD_NS + next_random() % (MAX_PERIOD_NS - MIN_PERIOD_NS);
    const int64_t start_ns = now_ns();
    const int64_t burst_end_ns =
        start_ns + (schedule->dilution == BURSTS ? (int64_t)(period_ns * schedule->share) : 0);
    do {
      schedule->workload.round();
      if (--rounds_left == 0) return NULL;
    } while (before(burst_end_ns < end_ns ? burst_end_ns : end_ns));

    // The last round overran the burst, so the pause follows from what the burst really took.
    const int64_t pause_end_ns = start_ns + (int64_t)((now_ns() - start_ns) / schedule->share);
    pause_until(pause_end_ns < end_ns ? pause_end_ns : end_ns, schedule->dilution);
  }
  return NULL;
}

static void follow_in_threads(struct schedule* schedule) {
  pthread_t threads[MAX_THREADS];
  int count = 0;
  for (; count < schedule->workload.threads && count < MAX_THREADS; ++count) {
    errno = pthread_create(&threads[count], NULL, follow_schedule, schedule);
    check(errno == 0, "start a thread");
  }
  while (count > 0) pthread_join(threads[--count], NULL);
}

static _Noreturn void exit_with_usage(void) {
  fprintf(stderr,
          "usage: [LEAD_IN_SECONDS=N] %s [SECONDS] [SHARE] [padded|slowed]\n"
          "hint: times are 0 or more and cut to %d s in all; SHARE is from 0.001 to 1\n",
          program_invocation_short_name, MAX_SECONDS);
  exit(2);
}

static double number_or(const char* text, double fallback) {
  if (!text) return fallback;
  char* end;
  const double number = strtod(text, &end);
  if (end == text || *end || !(number >= 0)) exit_with_usage();
  return number;
}

static enum dilution dilution_named(const char* name) {
  if (!name) return BURSTS;
  if (!strcmp(name, "padded")) return PADDED;
  if (!strcmp(name, "slowed")) return SLOWED;
  exit_with_usage();
}

static double at_most(double limit, double value) { return value < limit ? value : limit; }

int run_workload(int argc, char** argv, struct workload workload) {
  const double lead_in_s = at_most(MAX_SECONDS, number_or(getenv("LEAD_IN_SECONDS"), 0));
  const double seconds = at_most(MAX_SECONDS - lead_in_s, number_or(argc > 1 ? argv[1] : NULL, 1));
  const double share = number_or(argc > 2 ? argv[2] : NULL, 1);
  const enum dilution dilution = dilution_named(argc > 3 ? argv[3] : NULL);
  if (argc > 4 || share < 0.001 || share > 1) exit_with_usage();

  // These signals end the run in good order, which removes its files. The alarm ends a stuck one.
  signal(SIGINT, interrupt);
  signal(SIGTERM, interrupt);
  signal(SIGHUP, interrupt);
  signal(SIGPIPE, SIG_IGN);
  alarm((unsigned)(lead_in_s + seconds) + GRACE_SECONDS);

  if (workload.set_up) workload.set_up();
  const int64_t lead_in_end_ns = now_ns() + (int64_t)(lead_in_s * 1e9);
  while (before(lead_in_end_ns)) compute_honestly();

  const int64_t begin_ns = now_ns();
  printf("%" PRId64 "\n", begin_ns);
  fflush(stdout);

  struct schedule schedule = {workload, share, begin_ns + (int64_t)(seconds * 1e9), dilution};
  if (workload.threads > 0) {
    follow_in_threads(&schedule);
  } else {
    follow_schedule(&schedule);
  }
  return 0;
}
