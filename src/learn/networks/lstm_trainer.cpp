#include "learn/networks/lstm_trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "learn/networks/emphasis.h"
#include "learn/networks/spectral_norm.h"

namespace telltale {
namespace {

constexpr size_t kPeakPicks = 2;
constexpr size_t kRandomPicks = 2;
constexpr size_t kPicks = kPeakPicks + kRandomPicks;
constexpr size_t kShards = 4;
constexpr size_t kNoiseStarts = 1 << 14;
constexpr double kMaxGradientLength = 1;

enum Stream : uint64_t { kStartStream = 1, kTrainerStream };

/// Uniform about 0, with this standard deviation.
float scatter(Random& random, double spread) {
  return static_cast<float>((2 * random.uniform() - 1) * std::sqrt(3.0) * spread);
}

std::vector<Adam::Pace> paces(const lstm::Weights& shape, std::span<const float> emphasis,
                              const LstmSettings& settings) {
  const auto rate = static_cast<float>(settings.learning_rate);
  const auto decay = static_cast<float>(rate * settings.weight_decay);
  std::vector<Adam::Pace> result;
  const auto add = [&](size_t count, Adam::Pace pace) { result.insert(result.end(), count, pace); };
  for (const float share : emphasis) add(shape.width(), {rate * share, decay});
  add(shape.recurrent().size(), {rate, decay});
  add(shape.gate_bias().size(), {rate, 0});
  add(shape.heads().size(), {rate, decay});
  add(1, {rate, 0});
  return result;
}

}  // namespace

Lstm random_lstm(Standardiser standard, std::span<const float> emphasis,
                 const LstmSettings& settings) {
  constexpr double kInputSpread = 0.5;
  constexpr double kRecurrentSpread = 0.3;
  constexpr double kLongestForgetBias = 2.5;  // Remembers for about 13 steps.
  Random random(settings.seed, kStartStream);
  lstm::Weights weights(emphasis.size(), settings.hidden);
  const double length =
      std::sqrt(std::inner_product(emphasis.begin(), emphasis.end(), emphasis.begin(), 0.0));
  const double root = std::sqrt(settings.hidden);
  for (size_t i = 0; i < emphasis.size(); ++i) {
    for (float& w : weights.input(i)) w = scatter(random, kInputSpread * emphasis[i] / length);
  }
  for (float& weight : weights.recurrent()) weight = scatter(random, kRecurrentSpread / root);
  for (float& weight : weights.heads()) weight = scatter(random, 1 / root);
  // Units start as moving averages over a range of times (Tallec and Ollivier).
  for (size_t unit = 0; unit < settings.hidden; ++unit) {
    const auto forget = static_cast<float>(kLongestForgetBias * random.uniform());
    weights.gate_bias()[unit] = -forget;
    weights.gate_bias()[settings.hidden + unit] = forget;
  }
  return {std::move(standard), settings.hidden, weights.values};
}

LstmTrainer::LstmTrainer(std::span<const SequenceExample> examples, const Lstm& start,
                         std::span<const float> emphasis, const LstmSettings& settings)
    : examples_(examples),
      settings_(settings),
      standard_(start.standard()),
      weights_(start.weights()),
      average_(weights_),
      adam_(paces(weights_, emphasis, settings), kMaxGradientLength),
      random_(settings.seed, kTrainerStream),
      noise_(kNoiseStarts + kPicks * lstm::kChunkSteps * weights_.features),
      peaks_(examples.size()),
      shards_(kShards, {{}, weights_}) {
  for (float& value : noise_) value = scatter(random_, settings.input_noise);
  for (size_t i = 0; i < examples.size(); ++i) {
    decks_[examples[i].malicious].push_back(i);
    const Sequence& sequence = examples[i].sequence;
    if (lstm::chunk_count(sequence.steps()) > kPicks) {
      peaks_[i] = chunk_oddities(sequence, standard_, emphasis);
    }
  }
}

double LstmTrainer::steps_per_update() const {
  double steps = 0;
  for (const SequenceExample& example : examples_) {
    const double chance = 0.5 / decks_[example.malicious].size();
    steps += chance * std::min(example.sequence.steps(), kPicks * lstm::kChunkSteps);
  }
  return steps * settings_.batch;
}

void LstmTrainer::survey() {
  has_surveyed_ = true;
  parallel_for(kShards, [&](size_t shard) {
    lstm::Tape tape;
    for (size_t i = shard; i < examples_.size(); i += kShards) {
      for (size_t chunk = 0; chunk < peaks_[i].size(); ++chunk) {
        lstm::load(standard_, weights_, examples_[i].sequence, chunk, tape);
        peaks_[i][chunk] = static_cast<float>(lstm::forward(weights_, tape).top);
      }
    }
  });
}

size_t LstmTrainer::draw(bool malicious) {
  std::vector<size_t>& deck = decks_[malicious];
  const size_t place = dealt_[malicious]++ % deck.size();
  if (place == 0) random_.shuffle(deck);
  return deck[place];
}

std::vector<LstmLoss::Pick> LstmTrainer::pick_chunks(size_t example) {
  std::vector<size_t> order(lstm::chunk_count(examples_[example].sequence.steps()));
  std::iota(order.begin(), order.end(), 0);
  const std::vector<float>& peaks = peaks_[example];
  if (!peaks.empty()) {
    std::ranges::stable_sort(order, std::greater(), [&](size_t chunk) { return peaks[chunk]; });
  }
  std::vector<LstmLoss::Pick> picks(std::min(order.size(), kPicks));
  for (size_t i = 0; i < picks.size(); ++i) {
    if (!peaks.empty() && i >= kPeakPicks) {
      std::swap(order[i], order[i + random_.below(order.size() - i)]);
      if (has_surveyed_)
        picks[i].copies = static_cast<double>(order.size() - kPeakPicks) / kRandomPicks;
    }
    picks[i].chunk = order[i];
  }
  return picks;
}

/// The one place where training sees other inputs than those that were measured.
void LstmTrainer::perturb(const Visit& visit, std::span<lstm::Tape> tapes) const {
  const float* noise = &noise_[visit.noise_seed];
  for (lstm::Tape& tape : tapes) {
    const size_t count = tape.chunk.steps * weights_.features;
    for (size_t i = 0; i < count; ++i) tape.inputs[i] += noise[i];
    noise += count;
  }
}

/// Leaves the batch's gradient in the first shard.
void LstmTrainer::sum_gradients(std::span<Visit> visits) {
  const lstm::Transposed transposed(weights_);
  parallel_for(kShards, [&](size_t index) {
    Shard& shard = shards_[index];
    std::ranges::fill(shard.gradient.values, 0.0F);
    lstm::Backward backward(weights_, transposed);
    for (size_t i = index; i < visits.size(); i += kShards) {
      Visit& visit = visits[i];
      const SequenceExample& example = examples_[visit.example];
      perturb(visit, shard.loss.load(standard_, weights_, example.sequence, visit.picks));
      shard.loss.add_gradient(weights_, backward, visit.picks, example.malicious, settings_,
                              1.0 / visits.size(), shard.gradient);
    }
  });
  AlignedFloats& total = shards_[0].gradient.values;
  for (const Shard& shard : std::span(shards_).subspan(1)) {
    std::ranges::transform(total, shard.gradient.values, total.begin(), std::plus());
  }
}

void LstmTrainer::update() {
  std::vector<Visit> visits;
  visits.reserve(settings_.batch);
  for (size_t i = 0; i < settings_.batch; ++i) {
    const size_t example = draw((updates_ * settings_.batch + i) % 2 == 1);
    visits.push_back({example, pick_chunks(example), random_.below(kNoiseStarts)});
  }
  sum_gradients(visits);
  for (const Visit& visit : visits) {
    std::vector<float>& peaks = peaks_[visit.example];
    if (peaks.empty() || !has_surveyed_) continue;
    for (const LstmLoss::Pick& pick : visit.picks) peaks[pick.chunk] = pick.pool.top;
  }
  adam_.descend(shards_[0].gradient.values, weights_.values);
  if (settings_.spectral_limit > 0) {
    const std::span<float> input =
        std::span(weights_.values).first(weights_.features * weights_.width());
    for (const std::span<float> matrix : {input, weights_.recurrent()})
      limit_spectral_norm(matrix, weights_.width(), settings_.spectral_limit);
  }

  // The average reaches back over about a tenth of the updates so far.
  const float pace = 10.0F / (10 + updates_++);
  for (size_t i = 0; i < weights_.values.size(); ++i) {
    average_.values[i] += pace * (weights_.values[i] - average_.values[i]);
  }
}

}  // namespace telltale
