#pragma once

#include <span>
#include <vector>

#include "learn/networks/sequence_example.h"
#include "models/standardiser.h"

namespace telltale {

/// For each feature, how much a network should heed it: 1 for the most telling, and never 0.
///
/// Given a few hundred labels and a hundred features, a network fits the noise before it finds a
/// short event in three of them. Plain summaries of each feature (its mean, its highest and lowest
/// stretch, its restlessness) do show such an event, by Welch's t between the classes. Where none
/// shows anything, all features get 1.
std::vector<float> feature_emphasis(std::span<const SequenceExample> examples,
                                    const Standardiser& standard);

/// For each of an LSTM's chunks of the sequence, how far the emphasised features' variation in it
/// lies from that in the others. It is a first guess at where an event is.
std::vector<float> chunk_oddities(const Sequence& sequence, const Standardiser& standard,
                                  std::span<const float> emphasis);

}  // namespace telltale
