#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/random.h"
#include "learn/networks/adam.h"
#include "learn/networks/lstm_loss.h"
#include "learn/networks/lstm_settings.h"
#include "models/lstm.h"

namespace telltale {

/// Descends `LstmLoss`, one batch at a time. The result does not depend on the number of threads.
///
/// Most of a long sequence is dull, so a visit runs only a few chunks: those that peaked highest
/// when they last ran, and some random ones that stand for the rest. Until the first `survey` it
/// takes the most unusual chunks instead, and treats its few as the whole sequence: an untrained
/// network would pass over an event, and the other steps would drown it.
class LstmTrainer {
 public:
  /// Starts from `start`. `emphasis` scales how fast each feature's weights move. The examples must
  /// hold both classes, and outlive the trainer.
  LstmTrainer(std::span<const SequenceExample> examples, const Lstm& start,
              std::span<const float> emphasis, const LstmSettings& settings);

  void update();

  /// Runs every chunk of the long sequences, so that visits go where the peaks now are.
  void survey();

  /// Steps that an update runs, on average.
  double steps_per_update() const;

  /// A moving average of the recent weights, which is steadier than the last ones.
  Lstm averaged() const { return {standard_, average_.hidden, average_.values}; }

 private:
  /// One example's turn in a batch.
  struct Visit {
    size_t example;
    std::vector<LstmLoss::Pick> picks;
    size_t noise_seed;
  };
  /// A part of a batch that one thread sums in order.
  struct Shard {
    LstmLoss loss;
    lstm::Weights gradient;
  };

  size_t draw(bool malicious);
  std::vector<LstmLoss::Pick> pick_chunks(size_t example);
  void perturb(const Visit& visit, std::span<lstm::Tape> tapes) const;
  void sum_gradients(std::span<Visit> visits);

  std::span<const SequenceExample> examples_;
  LstmSettings settings_;
  Standardiser standard_;
  lstm::Weights weights_;
  lstm::Weights average_;
  Adam adam_;
  Random random_;
  std::vector<float> noise_;
  std::array<std::vector<size_t>, 2> decks_;  ///< The examples of each class, shuffled.
  std::array<size_t, 2> dealt_{};
  std::vector<std::vector<float>> peaks_;  ///< By example and chunk. Empty for short sequences.
  std::vector<Shard> shards_;
  size_t updates_ = 0;
  bool has_surveyed_ = false;
};

/// Small random weights, scaled by each feature's emphasis.
Lstm random_lstm(Standardiser standard, std::span<const float> emphasis,
                 const LstmSettings& settings);

}  // namespace telltale
