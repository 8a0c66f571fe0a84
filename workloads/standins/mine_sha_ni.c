// Proof-of-work shape with the SHA instructions. Its constants are noise, so the digests are good
// for nothing.
#include <immintrin.h>

#include "cpu.h"

static __m128i constants[16], header[4];

static void set_up(void) {
  require_feature(has_extension(bit_SHA), "SHA instructions");
  fill_random(constants, sizeof constants);
  fill_random(header, sizeof header);
}

__attribute__((target("sha,ssse3"))) static NOINLINE void mine_sha_ni(void) {
  static int64_t nonce;
  unsigned found = 0;
  for (int attempt = 0; attempt < 2048; ++attempt) {
    __m128i w[4] = {_mm_set_epi64x(0, ++nonce), header[1], header[2], header[3]};
    __m128i abef = header[0], cdgh = header[1];
    for (int i = 0; i < 16; ++i) {
      const __m128i words = _mm_add_epi32(w[i % 4], constants[i]);
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, words);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(words, 0x0e));
      const __m128i older = _mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]);
      const __m128i newer = _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4);
      w[i % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(older, newer), w[(i + 3) % 4]);
    }
    found += (uint32_t)_mm_cvtsi128_si32(abef) < 0x10000;
  }
  keep(found);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = mine_sha_ni};
  return run_workload(argc, argv, workload);
}
