// File-encryption shape with the short rounds of Speck. The round keys are fixed noise.
#include "files.h"

enum { ROUNDS = 27 };

static uint32_t keys[ROUNDS];

static void set_up(void) {
  fill_random(keys, sizeof keys);
  create_own_files();
}

static NOINLINE void encrypt_speck_blocks(void* data) {
  uint32_t* words = data;
  for (size_t i = 0; i < OWN_FILE_BYTES / sizeof *words; i += 2) {
    uint32_t x = words[i], y = words[i + 1];
    for (int round = 0; round < ROUNDS; ++round) {
      x = ((x >> 8 | x << 24) + y) ^ keys[round];
      y = (y << 3 | y >> 29) ^ x;
    }
    words[i] = x, words[i + 1] = y;
  }
}

static NOINLINE void encrypt_speck(void) { rewrite_next_own_file(encrypt_speck_blocks); }

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_speck};
  return run_workload(argc, argv, workload);
}
