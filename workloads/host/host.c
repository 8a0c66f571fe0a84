// A real program with a stand-in linked in. It takes the place of harness.c, so any form links
// unchanged:
//
//     NAME sqlite|zlib|zstd SEED
//
// It works with that library for about a second. At one or two random times it calls the stand-in's
// routine for a while, and prints the CLOCK_MONOTONIC nanoseconds of each call's start and end.
#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "harness.h"

enum { MS = 1000000, TEXT_BYTES = 32 * KIB, MOST_SECONDS = 30 };
// A routine that yields may hardly run on a busy host, and must end all the same.
enum { MOST_WAITING = 5 };

static char text[TEXT_BYTES];
static char packed[2 * TEXT_BYTES];

static void use_sqlite(void) {
  sqlite3* database;
  check(sqlite3_open(":memory:", &database) == SQLITE_OK, "open a database");
  const char* script =
      "create table t(a, b); create index i on t(b);"
      "with recursive n(a) as (select 1 union all select a + 1 from n where a < 1000)"
      "  insert into t select a, hex(randomblob(8)) from n;"
      "select count(*), max(b) from t group by a % 7";
  check(sqlite3_exec(database, script, NULL, NULL, NULL) == SQLITE_OK, "run a query");
  sqlite3_close(database);
}

static void use_zlib(void) {
  uLongf bytes = sizeof packed;
  check(compress((Bytef*)packed, &bytes, (const Bytef*)text, sizeof text) == Z_OK, "deflate");
}

static void use_zstd(void) {
  check(!ZSTD_isError(ZSTD_compress(packed, sizeof packed, text, sizeof text, 9)), "compress");
}

static int64_t read_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// By processor time, so that a case is the same on a busy host.
static void repeat(void (*round)(void), int least_ms, int most_ms) {
  const int64_t length_ns = (least_ms + lrand48() % (most_ms - least_ms)) * MS;
  const int64_t end_ns = read_ns(CLOCK_THREAD_CPUTIME_ID) + length_ns;
  const int64_t give_up_ns = read_ns(CLOCK_MONOTONIC) + MOST_WAITING * length_ns;
  while (read_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns && read_ns(CLOCK_MONOTONIC) < give_up_ns) {
    round();
  }
}

int run_workload(int argc, char** argv, struct workload workload) {
  const char* library = argc == 3 ? argv[1] : "";
  void (*work)(void) = !strcmp(library, "sqlite") ? use_sqlite
                       : !strcmp(library, "zlib") ? use_zlib
                       : !strcmp(library, "zstd") ? use_zstd
                                                  : NULL;
  if (!work) {
    fprintf(stderr, "usage: %s sqlite|zlib|zstd SEED\n", argv[0]);
    return 2;
  }
  alarm(MOST_SECONDS);
  srand48(strtol(argv[2], NULL, 10));
  for (size_t i = 0; i < sizeof text; ++i) text[i] = "etaoin shrdlu"[lrand48() % 13];
  if (workload.set_up) workload.set_up();

  for (long calls = 1 + lrand48() % 2; calls > 0; --calls) {
    repeat(work, 100, 400);
    const int64_t start_ns = read_ns(CLOCK_MONOTONIC);
    repeat(workload.round, 150, 250);
    printf("%" PRId64 " %" PRId64 "\n", start_ns, read_ns(CLOCK_MONOTONIC));
  }
  repeat(work, 100, 400);
  return 0;
}
