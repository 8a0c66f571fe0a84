// Proof-of-work shape with rounds like BLAKE2b's, which add the message in as they mix.
#include "bits.h"

#define MIX(a, b, c, d, at)                       \
  do {                                            \
    v[a] += v[b] + message[(5 * (at) + 3) % 16];  \
    v[d] = rotate64(v[d] ^ v[a], 31);             \
    v[c] += v[d];                                 \
    v[b] = rotate64(v[b] ^ v[c], 41);             \
    v[a] += v[b] + message[(5 * (at) + 11) % 16]; \
    v[d] = rotate64(v[d] ^ v[a], 47);             \
    v[c] += v[d];                                 \
    v[b] = rotate64(v[b] ^ v[c], 1);              \
  } while (0)

static NOINLINE uint64_t mine_blake_digest(const uint64_t message[16]) {
  uint64_t v[16] = {1, 2, 3, 4, 5, 6, 7, 8};
  for (int round = 0; round < 12; ++round) {
    MIX(0, 4, 8, 12, 0);
    MIX(1, 5, 9, 13, 1);
    MIX(2, 6, 10, 14, 2);
    MIX(3, 7, 11, 15, 3);
    MIX(0, 5, 10, 15, 4);
    MIX(1, 6, 11, 12, 5);
    MIX(2, 7, 8, 13, 6);
    MIX(3, 4, 9, 14, 7);
  }
  return v[0] ^ v[8];
}

static NOINLINE void mine_blake(void) {
  static uint64_t message[16];
  unsigned found = 0;
  for (int attempt = 0; attempt < 1024; ++attempt, ++message[3])
    found += mine_blake_digest(message) >> 48 == 0;
  keep(found);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = mine_blake};
  return run_workload(argc, argv, workload);
}
