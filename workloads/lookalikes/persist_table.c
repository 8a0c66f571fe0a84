// Flushes without timing: a hash table makes each value durable with clwb before its key.
#include "cpu.h"

enum { BUCKETS = 65536 };

static struct bucket { uint64_t key, value; } * buckets;

static void set_up(void) {
  require_feature(has_extension(bit_CLWB), "clwb");
  buckets = own_buffer(BUCKETS * sizeof *buckets);
}

static NOINLINE void persist_table_write_back(const void* address) {
  __asm__ volatile("clwb (%0)" : : "r"(address) : "memory");
  store_fence();
}

static NOINLINE void persist_table(void) {
  for (int insert = 0; insert < 512; ++insert) {
    const uint64_t key = next_random();
    struct bucket* bucket = &buckets[key % BUCKETS];
    bucket->value += insert;
    persist_table_write_back(&bucket->value);
    bucket->key = key;
    persist_table_write_back(&bucket->key);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = persist_table};
  return run_workload(argc, argv, workload);
}
