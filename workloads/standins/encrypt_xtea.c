// File-encryption shape with XTEA's rounds, in place through a mapping. The key is fixed noise.
#include <sys/mman.h>
#include <unistd.h>

#include "files.h"

static uint32_t key[4];

static void set_up(void) {
  fill_random(key, sizeof key);
  create_own_files();
}

static NOINLINE void encrypt_xtea(void) {
  const int file = open_next_own_file();
  uint32_t* words = mmap(NULL, OWN_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  check(words != MAP_FAILED, "map a temporary file");
  for (size_t i = 0; i < OWN_FILE_BYTES / sizeof *words; i += 2) {
    uint32_t left = words[i], right = words[i + 1], sum = 0;
    for (int round = 0; round < 32; ++round) {
      left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
      sum += 0x9e3779b9;
      right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
    }
    words[i] = left;
    words[i + 1] = right;
  }
  munmap(words, OWN_FILE_BYTES);
  close(file);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = encrypt_xtea};
  return run_workload(argc, argv, workload);
}
