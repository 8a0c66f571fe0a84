// Proof-of-work shape with a small bit-sliced permutation, built like Xoodoo's.
#include "bits.h"

static NOINLINE void mine_sponge_permute(uint32_t a[4], uint32_t b[4], uint32_t c[4]) {
  for (uint32_t round = 1; round <= 12; ++round) {
    uint32_t parity[4];
    for (int x = 0; x < 4; ++x) parity[x] = a[x] ^ b[x] ^ c[x];
    for (int x = 0; x < 4; ++x) {
      const uint32_t effect = rotate32(parity[(x + 3) % 4], 5) ^ rotate32(parity[(x + 3) % 4], 14);
      const uint32_t p = a[x] ^ effect ^ round, q = b[x] ^ effect, r = rotate32(c[x] ^ effect, 11);
      a[x] = p ^ (~q & r);
      b[x] = rotate32(q ^ (~r & p), 1);
      c[x] = rotate32(r ^ (~p & q), 8);
    }
  }
}

static NOINLINE void mine_sponge(void) {
  unsigned found = 0;
  for (int attempt = 0; attempt < 1024; ++attempt) {
    uint32_t planes[3][4] = {{(uint32_t)next_random()}};
    mine_sponge_permute(planes[0], planes[1], planes[2]);
    found += planes[0][0] >> 16 == 0;
  }
  keep(found);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = mine_sponge};
  return run_workload(argc, argv, workload);
}
