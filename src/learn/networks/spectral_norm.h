#pragma once

#include <cstddef>
#include <span>

namespace telltale {

/// Scales a matrix down, if need be, until it stretches no vector by more than `limit`: spectral
/// normalisation (Miyato and others), by power iteration. Its rows have `width` numbers.
void limit_spectral_norm(std::span<float> matrix, size_t width, float limit);

}  // namespace telltale
