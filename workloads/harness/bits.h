#pragma once

#include "harness.h"

// `bits` is more than 0 and less than the word's width.
INLINE uint32_t rotate32(uint32_t word, int bits) { return word << bits | word >> (32 - bits); }
INLINE uint64_t rotate64(uint64_t word, int bits) { return word << bits | word >> (64 - bits); }
