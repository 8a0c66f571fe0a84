// Proof-of-work shape: rounds like SHA-1's for each nonce, with its rotations written as a macro.
#include "harness.h"

#define ROTATE(word, bits) ((word) << (bits) | (word) >> (32 - (bits)))

static NOINLINE uint32_t mine_sha1_digest(uint32_t nonce) {
  uint32_t w[80] = {nonce}, a = 1, b = 2, c = 3, d = 4, e = 5;
  for (int i = 16; i < 80; ++i) {
    const uint32_t mixed = w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16];
    w[i] = ROTATE(mixed, 1);
  }
  for (int i = 0; i < 80; ++i) {
    const uint32_t next = ROTATE(a, 5) + ((b & c) ^ (b & d) ^ (c & d)) + e + w[i];
    e = d, d = c, c = ROTATE(b, 30), b = a, a = next;
  }
  return a;
}

static NOINLINE void mine_sha1(void) {
  static uint32_t nonce;
  unsigned found = 0;
  for (int attempt = 0; attempt < 1024; ++attempt) found += mine_sha1_digest(++nonce) < 0x10000;
  keep(found);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = mine_sha1};
  return run_workload(argc, argv, workload);
}
