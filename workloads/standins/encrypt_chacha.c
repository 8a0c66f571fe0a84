// File-encryption shape with Bernstein's ChaCha rounds, a page at a time. The key is fixed noise.
#include <string.h>
#include <unistd.h>

#include "bits.h"
#include "files.h"

enum { WORDS = 16, COUNTER = 12 };

static uint32_t input[WORDS];

static void set_up(void) {
  fill_random(input, sizeof input);
  create_own_files();
}

INLINE void quarter_round(uint32_t* x, int a, int b, int c, int d) {
  x[a] += x[b], x[d] = rotate32(x[d] ^ x[a], 16);
  x[c] += x[d], x[b] = rotate32(x[b] ^ x[c], 12);
  x[a] += x[b], x[d] = rotate32(x[d] ^ x[a], 8);
  x[c] += x[d], x[b] = rotate32(x[b] ^ x[c], 7);
}

static NOINLINE void encrypt_chacha_block(uint32_t* block) {
  uint32_t x[WORDS];
  memcpy(x, input, sizeof x);
  for (int round = 0; round < 20; round += 2) {
    for (int i = 0; i < 4; ++i) quarter_round(x, i, 4 + i, 8 + i, 12 + i);
    for (int i = 0; i < 4; ++i)
      quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
  }
  for (int i = 0; i < WORDS; ++i) block[i] ^= x[i] + input[i];
  ++input[COUNTER];
}

static NOINLINE void encrypt_chacha(void) {
  uint32_t page[PAGE_BYTES / sizeof(uint32_t)];
  const int file = open_next_own_file();
  for (off_t offset = 0; offset < OWN_FILE_BYTES; offset += sizeof page) {
    check(pread(file, page, sizeof page, offset) == sizeof page, "read a temporary file");
    for (size_t i = 0; i < sizeof page / sizeof *page; i += WORDS) encrypt_chacha_block(page + i);
    check(pwrite(file, page, sizeof page, offset) == sizeof page, "write a temporary file");
  }
  close(file);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_chacha};
  return run_workload(argc, argv, workload);
}
