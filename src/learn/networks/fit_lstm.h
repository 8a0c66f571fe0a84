#pragma once

#include <span>

#include "learn/networks/lstm_settings.h"
#include "learn/networks/sequence_example.h"
#include "models/lstm.h"

namespace telltale {

/// Trains an LSTM whose margin is about the log odds, with the classes weighted equally. A fifth of
/// the groups is held out to tell when to stop, and joins in for the last updates.
///
/// Examples of one class give a constant. Throws if there are none, if one is empty, or if their
/// features differ.
Lstm fit_lstm(std::span<const SequenceExample> examples, const LstmSettings& asked);

/// Goes on training for so many updates. The examples must hold both classes.
Lstm refine_lstm(const Lstm& start, std::span<const SequenceExample> examples, size_t updates,
                 const LstmSettings& settings);

}  // namespace telltale
