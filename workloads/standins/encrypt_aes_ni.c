// File-encryption shape with AES instructions, in counter mode. The round keys are fixed noise.
#include <wmmintrin.h>

#include "files.h"

enum { ROUNDS = 14 };

static __m128i round_keys[ROUNDS + 1];

static void set_up(void) {
  require_feature(__builtin_cpu_supports("aes"), "AES instructions");
  fill_random(round_keys, sizeof round_keys);
  create_own_files();
}

__attribute__((target("aes"))) static NOINLINE void encrypt_aes_ni_blocks(void* data) {
  __m128i* blocks = data;
  for (size_t i = 0; i < OWN_FILE_BYTES / sizeof *blocks; ++i) {
    __m128i pad = _mm_xor_si128(_mm_set_epi64x(0, i), round_keys[0]);
    for (int round = 1; round < ROUNDS; ++round) pad = _mm_aesenc_si128(pad, round_keys[round]);
    blocks[i] = _mm_xor_si128(blocks[i], _mm_aesenclast_si128(pad, round_keys[ROUNDS]));
  }
}

static NOINLINE void encrypt_aes_ni(void) {
  for (int file = 0; file < 4; ++file) rewrite_next_own_file(encrypt_aes_ni_blocks);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_aes_ni};
  return run_workload(argc, argv, workload);
}
