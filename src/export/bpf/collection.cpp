#include "export/bpf/collection.h"

namespace telltale::exporting::bpf {

std::string_view collection_source() {
  return R"(
/* A program can read no inherited counter, and none of another task or CPU. So each CPU has its own
   counters and timer, and adds what they gain to the tallies of the step. To follow a process, it
   also reads them at each switch to or from one of its tasks, and takes only the time between. */

struct reading { uint64_t count, enabled_ns, running_ns; };
struct tally { uint64_t count, enabled_ns, running_ns, failures; };

static void *(*const bpf_map_lookup_elem)(void *, const void *) = (void *)1;
static long (*const bpf_map_update_elem)(void *, const void *, const void *, uint64_t) = (void *)2;
static long (*const bpf_map_delete_elem)(void *, const void *) = (void *)3;
static uint32_t (*const bpf_get_smp_processor_id)(void) = (void *)8;
static uint64_t (*const bpf_get_current_task)(void) = (void *)35;
static long (*const bpf_perf_event_read_value)(void *, uint64_t, void *, uint32_t) = (void *)55;
static long (*const bpf_get_ns_current_pid_tgid)(uint64_t, uint64_t, void *, uint32_t) = (void *)120;
static long (*const bpf_ringbuf_output)(void *, void *, uint64_t, uint64_t) = (void *)130;

enum { HASH = 1, PERF_EVENT_ARRAY = 4, PERCPU_ARRAY = 6, RINGBUF = 27 };
enum { NO_WAKEUP = 1, FORCE_WAKEUP = 2 };
#define MAP(name, kind, entries, key_bytes, value_bytes)                                   \
  struct {                                                                                 \
    int (*type)[kind], (*max_entries)[entries], (*key_size)[key_bytes], (*value_size)[value_bytes]; \
  } name SECTION(".maps")

/* The loader gives these two their sizes. A counter's key is its CPU * INPUTS + its input. */
MAP(counters, PERF_EVENT_ARRAY, INPUTS, 4, 4);
struct { int (*type)[RINGBUF], (*max_entries)[1 << 16]; } reports SECTION(".maps");
MAP(readings, PERCPU_ARRAY, INPUTS, 4, sizeof(struct reading));
MAP(read_at_ns, PERCPU_ARRAY, 1, 4, 8);
MAP(tasks, HASH, 32768, 8, 1);

struct {
  uint64_t start_ns, step_ns, pid, namespace_device, namespace_inode;
  uint64_t counts_in_unit[INPUTS];
} settings SECTION(".data.settings");

/* Of the step that is next to be judged, and of the one after. */
static struct tally tallies[INPUTS][2];
static uint64_t next_step, is_judging;

FUNCTION read_counter(uint64_t input, uint64_t step, int is_target) {
  if (input >= INPUTS) return 0;
  struct tally *tally = &tallies[input][step & 1];
  const uint32_t key = input;
  struct reading now, *before = bpf_map_lookup_elem(&readings, &key);
  if (!before || bpf_perf_event_read_value(&counters, bpf_get_smp_processor_id() * INPUTS + key,
                                           &now, sizeof now)) {
    tally->failures = 1;
    return 0;
  }
  if (is_target) {
    __sync_fetch_and_add(&tally->count, now.count - before->count);
    __sync_fetch_and_add(&tally->enabled_ns, now.enabled_ns - before->enabled_ns);
    __sync_fetch_and_add(&tally->running_ns, now.running_ns - before->running_ns);
  }
  *before = now;
  return 0;
}

/* What this CPU counted since it last looked goes to the step that holds the middle of that time. */
FUNCTION read_counters(uint64_t now_ns, int is_target) {
  const uint32_t zero = 0;
  uint64_t *before_ns = bpf_map_lookup_elem(&read_at_ns, &zero);
  if (!before_ns) return 0;
  uint64_t step = next_step;
  step += (*before_ns + now_ns) / 2 >= settings.start_ns + (step + 1) * settings.step_ns;
  *before_ns = now_ns;
  EACH_INPUT(input) read_counter(input, step, is_target);
  return 0;
}

INLINE void follow(uint64_t task) {
  const uint8_t nothing = 0;
  if (bpf_map_update_elem(&tasks, &task, &nothing, 0)) __sync_fetch_and_add(&report.unfollowed, 1);
}

/* Whether the running task is the target's. A thread that the process had at the start is followed
   from when it is first met here. */
FUNCTION is_followed(void) {
  const uint64_t task = bpf_get_current_task();
  if (settings.pid == 0 || bpf_map_lookup_elem(&tasks, &task)) return 1;
  struct { uint32_t thread, process; } ids;
  if (bpf_get_ns_current_pid_tgid(settings.namespace_device, settings.namespace_inode, &ids,
                                  sizeof ids) || ids.process != settings.pid)
    return 0;
  read_counters(bpf_ktime_get_ns(), 0);
  follow(task);
  return 1;
}

SECTION("raw_tp/sched_process_exec") int on_exec(uint64_t *arguments) {
  is_followed();
  return 0;
}

SECTION("raw_tp/sched_process_fork") int on_fork(uint64_t *arguments) {
  if (is_followed()) follow(arguments[1]);
  return 0;
}

SECTION("raw_tp/sched_process_free") int on_free(uint64_t *arguments) {
  const uint64_t task = arguments[0];
  if (bpf_map_lookup_elem(&tasks, &task)) bpf_map_delete_elem(&tasks, &task);
  return 0;
}

SECTION("raw_tp/sched_switch") int on_switch(uint64_t *arguments) {
  const uint64_t next = arguments[2];
  const int was_target = is_followed();
  if (was_target || bpf_map_lookup_elem(&tasks, &next))
    read_counters(bpf_ktime_get_ns(), was_target);
  return 0;
}

/* count * times / by, rounded. by * times must fit in 63 bits. */
INLINE uint64_t scaled(uint64_t count, uint64_t times, uint64_t by) {
  return count / by * times + (count % by * times + by / 2) / by;
}

/* Empties a tally into the report. */
FUNCTION close_tally(uint64_t input) {
  if (input >= INPUTS) return 0;
  struct tally *tally = &tallies[input][next_step & 1];
  uint64_t count = __sync_lock_test_and_set(&tally->count, 0);
  const uint64_t enabled_ns = __sync_lock_test_and_set(&tally->enabled_ns, 0);
  const uint64_t running_ns = __sync_lock_test_and_set(&tally->running_ns, 0);
  report.values[input] = MISSING;
  if (__sync_lock_test_and_set(&tally->failures, 0)) return 0;
  /* A target that slept throughout wanted no counter, and truly did nothing. */
  if (running_ns < enabled_ns) {
    const uint64_t grain_ns = (enabled_ns >> 31) + 1;
    if (running_ns < grain_ns) return 0;
    count = scaled(count, enabled_ns / grain_ns, running_ns / grain_ns);
  }
  const uint64_t unit = settings.counts_in_unit[input], bits = fraction_bits[input];
  report.values[input] = count / unit >> (62 - bits) ? INT64_MAX : scaled(count, 1ULL << bits, unit);
  return 0;
}

INLINE int is_due(uint64_t now_ns) {
  /* The other CPUs have had a tick and a half to hand in their counts. */
  return now_ns >= settings.start_ns + (*(volatile uint64_t *)&next_step + 1) * settings.step_ns +
                       settings.step_ns * 3 / (2 * TICKS_IN_STEP);
}

SECTION("perf_event") int on_tick(void *context) {
  const int is_target = is_followed();
  const uint64_t now_ns = bpf_ktime_get_ns();
  read_counters(now_ns, is_target);
  if (!is_due(now_ns) || __sync_lock_test_and_set(&is_judging, 1)) return 0;
  if (is_due(now_ns)) {
    EACH_INPUT(input) close_tally(input);
    report.reading_ns = bpf_ktime_get_ns() - now_ns;
    report.step = __sync_fetch_and_add(&next_step, 1);
    judge();
    /* Only an alarm is worth waking the watcher for. */
    bpf_ringbuf_output(&reports, &report, sizeof report, report.alarm ? FORCE_WAKEUP : NO_WAKEUP);
  }
  __sync_lock_test_and_set(&is_judging, 0);
  return 0;
}
)";
}

}  // namespace telltale::exporting::bpf
