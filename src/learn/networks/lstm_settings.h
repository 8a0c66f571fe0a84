#pragma once

#include <cstddef>
#include <cstdint>

namespace telltale {

inline constexpr float kHardenedSpectralLimit = 4;

/// `fit_lstm` applies the decay and the smoothness in full to a few thousand steps of data, and
/// down to a fifth of them to more.
struct LstmSettings {
  size_t hidden = 32;  ///< A multiple of 16.
  double learning_rate = 0.01;
  double weight_decay = 0.5;  ///< Times the learning rate, the share that an update takes away.
  double smoothness = 0.2;    ///< The weight of the penalty on adjacent hidden states.
  double sparsity = 0.01;     ///< The weight of the penalty on the size of the heads.
  double input_noise = 0.3;   ///< In standard deviations, added afresh at each visit.
  size_t batch = 32;          ///< Sequences in an update, half from each class.
  size_t max_updates = 4000;
  float spectral_limit = 0;  ///< On the input and recurrent weights; 0 for none.
  bool is_trial = false;     ///< Stops sooner, at some cost in accuracy.
  uint64_t seed = 0;
};

}  // namespace telltale
