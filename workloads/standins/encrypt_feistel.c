// File-encryption shape with a home-made Feistel network of shifts and sums, and so many rounds
// that reading and writing hardly show. The key is fixed noise.
#include <unistd.h>

#include "deadline.h"
#include "files.h"

enum { ROUNDS = 64 };

static uint64_t key;

static void set_up(void) {
  key = next_random();
  create_own_files();
}

INLINE void encrypt_feistel_blocks(uint64_t* words) {
  for (size_t i = 0; i < OWN_FILE_BYTES / sizeof *words; i += 2) {
    uint64_t left = words[i], right = words[i + 1], round_key = key;
    for (int round = 0; round < ROUNDS; ++round) {
      const uint64_t mixed = left ^ (((right << 7) + round_key) ^ ((right >> 11) + right));
      left = right, right = mixed;
      round_key += (round_key >> 3) ^ round;
    }
    words[i] = left, words[i + 1] = right;
  }
}

static NOINLINE void encrypt_feistel(void) {
  static uint64_t words[OWN_FILE_BYTES / sizeof(uint64_t)];
  UNTIL_DEADLINE {
    const int file = open_next_own_file();
    check(pread(file, words, sizeof words, 0) == sizeof words, "read a temporary file");
    encrypt_feistel_blocks(words);
    check(pwrite(file, words, sizeof words, 0) == sizeof words, "write a temporary file");
    close(file);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_feistel};
  return run_workload(argc, argv, workload);
}
