#pragma once

#include <algorithm>
#include <cstddef>

namespace telltale::lstm {

constexpr size_t kChunkSteps = 64;
constexpr size_t kLeadSteps = 16;
constexpr size_t kChunkStride = kChunkSteps - kLeadSteps;

/// Steps that are run from a state of zero. The first `lead` only warm the state up, for the chunk
/// before has counted them. So each step of a sequence counts in exactly one chunk.
struct Chunk {
  size_t first = 0;
  size_t steps = 0;
  size_t lead = 0;
};

inline size_t chunk_count(size_t sequence_steps) {
  return sequence_steps <= kChunkSteps ? 1 : (sequence_steps - kLeadSteps - 1) / kChunkStride + 1;
}

inline Chunk chunk_at(size_t index, size_t sequence_steps) {
  const size_t first = index * kChunkStride;
  return {first, std::min(kChunkSteps, sequence_steps - first), index == 0 ? 0 : kLeadSteps};
}

}  // namespace telltale::lstm
