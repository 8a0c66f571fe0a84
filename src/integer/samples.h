#pragma once

#include <vector>

#include "features/frame.h"
#include "integer/machine.h"
#include "models/model.h"

// Between recordings and the integers that a program takes and gives.
namespace telltale::integer {

std::vector<Range> ranges_of(const WordWidths& words);

/// One step of a frame. Its values may lie outside the words' ranges.
std::vector<int64_t> sample_at(const WordWidths& words, const Frame& frame, size_t step);

/// For each window of the frame; missing where the model was blind.
std::vector<double> log_odds_of(const Program& program, const WordWidths& words,
                                const Frame& frame);

/// The same model, which now gives exactly the verdicts of its exports. Throws if it has none.
Model in_integers(Model model);

}  // namespace telltale::integer
