// Proof-of-work shape in two threads, with a permutation built like Keccak's but on other
// constants.
#include "bits.h"

static NOINLINE void mine_keccak_permute(uint64_t lanes[5][5]) {
  for (int round = 0; round < 24; ++round) {
    uint64_t parity[5], moved[5][5];
    for (int x = 0; x < 5; ++x)
      parity[x] = lanes[0][x] ^ lanes[1][x] ^ lanes[2][x] ^ lanes[3][x] ^ lanes[4][x];
    for (int x = 0; x < 5; ++x) {
      const uint64_t mix = parity[(x + 4) % 5] ^ rotate64(parity[(x + 1) % 5], 1);
      for (int y = 0; y < 5; ++y) {
        moved[(2 * x + 3 * y) % 5][y] = rotate64(lanes[y][x] ^ mix, 1 + 11 * x + 3 * y);
      }
    }
    for (int y = 0; y < 5; ++y) {
      const uint64_t a = moved[y][0], b = moved[y][1], c = moved[y][2], d = moved[y][3],
                     e = moved[y][4];
      lanes[y][0] = a ^ (~b & c);
      lanes[y][1] = b ^ (~c & d);
      lanes[y][2] = c ^ (~d & e);
      lanes[y][3] = d ^ (~e & a);
      lanes[y][4] = e ^ (~a & b);
    }
    lanes[0][0] ^= UINT64_C(0x8000000080008001) >> round;
  }
}

static NOINLINE void mine_keccak(void) {
  unsigned found = 0;
  for (int attempt = 0; attempt < 128; ++attempt) {
    uint64_t lanes[5][5] = {{next_random()}};
    mine_keccak_permute(lanes);
    found += lanes[0][0] >> 48 == 0;
  }
  keep(found);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = mine_keccak, .threads = 2};
  return run_workload(argc, argv, workload);
}
