#pragma once

#include <cstdint>
#include <vector>

#include "learn/windows.h"
#include "models/judge.h"

// Forms with slopes, which tell a search which way a model's score falls.
namespace telltale {

/// The detector itself if it has slopes. Otherwise a perceptron that has learned its answers on
/// these windows, and on noisy copies of them.
Form white_box_guide(const Model& model, const std::vector<RunWindows>& runs, uint64_t seed);

/// What someone who can only ask the model would learn from its verdicts on these windows: a
/// logistic regression, as in Islam, Omidi and Khasawneh, or for sequences an LSTM.
Form proxy_of(const Model& model, std::vector<RunWindows> runs, uint64_t seed);

/// The guide's slope by each feature of each vector, where a window counts as much as it is
/// suspected.
Matrix slopes_of(const Form& guide, const Judgement& judgement);

}  // namespace telltale
