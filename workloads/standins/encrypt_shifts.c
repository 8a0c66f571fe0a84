// File-encryption shape with rounds that shift and add, like XXTEA's. The key is fixed noise.
#include "files.h"

static uint32_t key[4];

static void set_up(void) {
  fill_random(key, sizeof key);
  create_own_files();
}

static NOINLINE void encrypt_shifts_blocks(void* data) {
  enum { WORDS = OWN_FILE_BYTES / sizeof(uint32_t) };
  uint32_t* words = data;
  uint32_t before = words[WORDS - 1], sum = 0;
  for (int round = 0; round < 12; ++round) {
    sum += 0x61c88647;
    for (size_t i = 0; i + 1 < WORDS; ++i) {
      const uint32_t after = words[i + 1];
      before = words[i] += ((before >> 5 ^ after << 2) + (after >> 3 ^ before << 4)) ^
                           ((sum ^ after) + (key[i & 3] ^ before));
    }
  }
}

static NOINLINE void encrypt_shifts(void) { rewrite_next_own_file(encrypt_shifts_blocks); }

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_shifts};
  return run_workload(argc, argv, workload);
}
