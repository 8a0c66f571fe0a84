// Proof-of-work shape that is bound by memory, as scrypt is: fill a scratchpad with a chain of
// BLAKE-like mixes, then revisit it in an order that depends on the data.
#include <string.h>

#include "bits.h"

enum { WORDS = 16, BLOCKS = 16384, STEPS = 1024 };

static uint64_t (*scratchpad)[WORDS];

static void set_up(void) { scratchpad = own_buffer(BLOCKS * sizeof *scratchpad); }

INLINE void mix(uint64_t* v, int a, int b, int c, int d) {
  v[a] += v[b], v[d] = rotate64(v[d] ^ v[a], 32);
  v[c] += v[d], v[b] = rotate64(v[b] ^ v[c], 40);
  v[a] += v[b], v[d] = rotate64(v[d] ^ v[a], 48);
  v[c] += v[d], v[b] = rotate64(v[b] ^ v[c], 1);
}

static NOINLINE void mine_memory_hard_mix(uint64_t* v) {
  for (int round = 0; round < 2; ++round) {
    mix(v, 0, 4, 8, 12), mix(v, 1, 5, 9, 13), mix(v, 2, 6, 10, 14), mix(v, 3, 7, 11, 15);
    mix(v, 0, 5, 10, 15), mix(v, 1, 6, 11, 12), mix(v, 2, 7, 8, 13), mix(v, 3, 4, 9, 14);
  }
}

static NOINLINE void mine_memory_hard(void) {
  static unsigned filled;
  uint64_t block[WORDS] = {next_random()};
  for (int step = 0; step < STEPS; ++step) {
    mine_memory_hard_mix(block);
    memcpy(scratchpad[filled++ % BLOCKS], block, sizeof block);
  }
  for (int step = 0; step < STEPS; ++step) {
    const uint64_t* earlier = scratchpad[block[0] % BLOCKS];
    for (int i = 0; i < WORDS; ++i) block[i] ^= earlier[i];
    mine_memory_hard_mix(block);
  }
  keep(block[0] >> 48 == 0);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = mine_memory_hard};
  return run_workload(argc, argv, workload);
}
