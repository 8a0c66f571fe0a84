// File-encryption shape of table-driven AES, with chained blocks. Tables and keys are fixed noise.
#include <string.h>

#include "files.h"

enum { ROUNDS = 10 };

static uint32_t tables[4][256], round_keys[ROUNDS][4];

static void set_up(void) {
  fill_random(tables, sizeof tables);
  fill_random(round_keys, sizeof round_keys);
  create_own_files();
}

INLINE uint32_t column(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return tables[0][a >> 24] ^ tables[1][b >> 16 & 255] ^ tables[2][c >> 8 & 255] ^
         tables[3][d & 255];
}

static NOINLINE void encrypt_aes_table_blocks(void* data) {
  uint32_t(*blocks)[4] = data;
  uint32_t state[4] = {0};
  for (size_t block = 0; block < OWN_FILE_BYTES / sizeof *blocks; ++block) {
    for (int i = 0; i < 4; ++i) state[i] ^= blocks[block][i];
    for (int round = 0; round < ROUNDS; ++round) {
      const uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
      state[0] = column(a, b, c, d) ^ round_keys[round][0];
      state[1] = column(b, c, d, a) ^ round_keys[round][1];
      state[2] = column(c, d, a, b) ^ round_keys[round][2];
      state[3] = column(d, a, b, c) ^ round_keys[round][3];
    }
    memcpy(blocks[block], state, sizeof state);
  }
}

static NOINLINE void encrypt_aes_table(void) { rewrite_next_own_file(encrypt_aes_table_blocks); }

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_aes_table};
  return run_workload(argc, argv, workload);
}
