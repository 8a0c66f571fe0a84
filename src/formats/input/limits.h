#pragma once

#include <cstddef>

namespace telltale::formats {

// Far beyond real recordings, so that a wrong file is refused before it exhausts the memory.
inline constexpr size_t kMaxLineBytes = size_t{4} << 20;
inline constexpr size_t kMaxChannels = 65536;
inline constexpr size_t kMaxChainDepth = 8192;
/// Cells that a file leaves out and the reader fills in: absent events, sparse ARFF rows.
inline constexpr size_t kMaxImpliedCells = 100'000'000;

}  // namespace telltale::formats
