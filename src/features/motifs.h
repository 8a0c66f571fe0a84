#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "features/signal_views.h"

// A motif is a short stretch of one signal's changes, such as four values in a row, or ten equal
// steps on consecutive cycles. It has the same number in whichever signal it occurs: its shape in
// the top bits, and a hash of what fills the shape below. Model files hold these numbers, so
// neither the hash nor the order of the shapes may change.
namespace telltale {

inline constexpr int kMotifHashBits = 38;

size_t motif_shapes();

/// A rough measure of how much a motif asks for, and so of how seldom it arises by accident.
double motif_detail(uint64_t motif);

/// Appends each motif of that shape, as often as it occurs.
void list_motifs(size_t shape, std::span<const SignalChange> changes, std::vector<uint64_t>& found);

/// For each row, 1 if it is part of one of `motifs`, which ascend; missing where the signal is.
std::vector<double> motif_view(const SignalViews& views, std::span<const uint64_t> motifs);

}  // namespace telltale
