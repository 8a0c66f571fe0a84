// Proof-of-work shape: SHA-256's compression, twice for each nonce, in plain C. Its constants are
// noise, so the digests are good for nothing.
#include <string.h>

#include "bits.h"

static uint32_t constants[64], header[16];

static void set_up(void) {
  fill_random(constants, sizeof constants);
  fill_random(header, sizeof header);
}

static NOINLINE void mine_sha256_compress(uint32_t block[16]) {
  uint32_t w[64];
  memcpy(w, block, 16 * sizeof *w);
  for (int i = 16; i < 64; ++i) {
    const uint32_t x = w[i - 15], y = w[i - 2];
    w[i] = w[i - 16] + (rotate32(x, 25) ^ rotate32(x, 14) ^ x >> 3) + w[i - 7] +
           (rotate32(y, 15) ^ rotate32(y, 13) ^ y >> 10);
  }
  uint32_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
  for (int i = 0; i < 64; ++i) {
    const uint32_t t1 = h + (rotate32(e, 26) ^ rotate32(e, 21) ^ rotate32(e, 7)) +
                        ((e & f) ^ (~e & g)) + constants[i] + w[i];
    const uint32_t t2 =
        (rotate32(a, 30) ^ rotate32(a, 19) ^ rotate32(a, 10)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
  }
  const uint32_t digest[16] = {a, b, c, d, e, f, g, h};
  memcpy(block, digest, sizeof digest);
}

static NOINLINE void mine_sha256(void) {
  unsigned found = 0;
  for (int attempt = 0; attempt < 512; ++attempt) {
    uint32_t block[16];
    ++header[3];
    memcpy(block, header, sizeof block);
    mine_sha256_compress(block);
    mine_sha256_compress(block);
    found += block[0] < 0x10000;
  }
  keep(found);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = mine_sha256};
  return run_workload(argc, argv, workload);
}
