#pragma once

#include <vector>

#include "base/random.h"
#include "features/spectra/bands.h"
#include "learn/monitor/signatures.h"
#include "learn/networks/adam.h"
#include "models/monitor/network.h"

namespace telltale {

/// Gives a network its first weights, and returns how each may move.
///
/// An output of the compact network is wired only to its state's own lines and to those of states
/// that could be taken for it. So lines elsewhere, of programs and interference that training never
/// saw, cannot move its score at all.
std::vector<Adam::Pace> wire(cnn::Network& network, const Signatures& signatures,
                             const Bands& bands, size_t program, Random& random);

}  // namespace telltale
