// File-encryption shape with a key stream from a shift register, which starts as fixed noise.
#include "files.h"

static uint64_t state;

static void set_up(void) {
  state = next_random() | 1;
  create_own_files();
}

static NOINLINE void encrypt_xorshift_blocks(void* data) {
  uint8_t* bytes = data;
  for (size_t i = 0; i < OWN_FILE_BYTES; ++i) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    bytes[i] ^= (uint8_t)state;
  }
}

static NOINLINE void encrypt_xorshift(void) { rewrite_next_own_file(encrypt_xorshift_blocks); }

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_xorshift};
  return run_workload(argc, argv, workload);
}
