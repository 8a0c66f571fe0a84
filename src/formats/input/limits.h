#pragma once

#include <cstddef>

namespace telltale::formats {

// Far beyond real recordings, so that a wrong file is refused before it exhausts the memory.
inline constexpr size_t kMaxLineBytes = size_t{4} << 20;
inline constexpr size_t kMaxChannels = 65536;
inline constexpr size_t kMaxChainDepth = 8192;
/// Cells that a file leaves out and the reader fills in: absent events, sparse ARFF rows.
inline constexpr size_t kMaxImpliedCells = 100'000'000;

/// Past its first `kFreelyUnpackedBytes`, how many times its own size a file may unpack to.
inline constexpr size_t kFreelyUnpackedBytes = size_t{16} << 20;
inline constexpr size_t kMaxKeptRatio = 400;
/// With what costs time but no memory: call chains, which repeat, and the samples of captures.
inline constexpr size_t kMaxPackingRatio = 10'000;

inline constexpr size_t kMaxSignalBits = 65536;
inline constexpr size_t kMaxDeclaredSignals = 4'000'000;
inline constexpr size_t kMaxNameBytes = 4096;
/// How many of a VCD's signals are read if none are named.
inline constexpr size_t kUsualSignals = 1024;
inline constexpr size_t kMaxTraceBytes = size_t{2} << 30;
/// For a zip archive, and for all that is unpacked of it.
inline constexpr size_t kMaxArchiveBytes = size_t{256} << 20;

}  // namespace telltale::formats
