// Proof-of-work shape: rounds like SHA-512's on a sliding schedule, until a deadline.
#include "deadline.h"

#define ROTATE(word, bits) ((word) >> (bits) | (word) << (64 - (bits)))
#define SIGMA(word, x, y, z) (ROTATE(word, x) ^ ROTATE(word, y) ^ ROTATE(word, z))

static NOINLINE uint64_t mine_sha512_digest(uint64_t nonce) {
  uint64_t w[16] = {nonce}, a = 8, b = 7, c = 6, d = 5, e = 4, f = 3, g = 2, h = 1;
  for (unsigned i = 0; i < 80; ++i) {
    const uint64_t old = w[(i + 1) % 16];
    w[i % 16] += (ROTATE(old, 1) ^ ROTATE(old, 8) ^ old >> 7) + w[(i + 9) % 16];
    const uint64_t t1 = h + SIGMA(e, 14, 18, 41) + (g ^ (e & (f ^ g))) + w[i % 16];
    const uint64_t t2 = SIGMA(a, 28, 34, 39) + ((a & b) | (c & (a | b)));
    h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
  }
  return a;
}

static NOINLINE void mine_sha512(void) {
  static uint64_t nonce;
  UNTIL_DEADLINE {
    for (int attempt = 0; attempt < 256; ++attempt) keep(mine_sha512_digest(++nonce) >> 48 == 0);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = mine_sha512};
  return run_workload(argc, argv, workload);
}
