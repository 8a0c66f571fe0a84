#include "learn/networks/emphasis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "models/lstm/kernels.h"

namespace telltale {
namespace {

/// One feature of one sequence, taken in step by step.
class Summary {
 public:
  static constexpr size_t kFigures = 5;

  void add(float value, float before) {
    constexpr float kPace = 0.125;  // Smooths over about as many steps as a short event has.
    const float jump = std::abs(value - before);
    total_ += value;
    jumps_ += jump;
    level_ += kPace * (value - level_);
    unrest_ += kPace * (jump - unrest_);
    highest_ = std::max(highest_, level_);
    lowest_ = std::min(lowest_, level_);
    wildest_ = std::max(wildest_, unrest_);
  }
  void start_at(float value) { level_ = highest_ = lowest_ = value; }

  /// The extremes count from the sequence's own mean, which may differ between runs for no reason.
  std::array<float, kFigures> figures(float steps) const {
    const float mean = total_ / steps;
    return {mean, highest_ - mean, lowest_ - mean, jumps_ / steps, wildest_ - jumps_ / steps};
  }

 private:
  float total_ = 0;
  float jumps_ = 0;
  float level_ = 0;
  float unrest_ = 0;
  float highest_ = 0;
  float lowest_ = 0;
  float wildest_ = 0;
};

std::vector<Summary> summarise(const Sequence& sequence, const Standardiser& standard) {
  // A single first value would often be the extreme itself.
  const size_t opening = std::min<size_t>(16, sequence.steps());
  std::vector<Summary> summaries(sequence.features());
  std::vector<float> row(summaries.size());
  std::vector<float> before(summaries.size());
  for (size_t i = 0; i < summaries.size(); ++i) {
    float total = 0;
    for (size_t step = 0; step < opening; ++step) total += standard.clipped(sequence.row(step), i);
    summaries[i].start_at(before[i] = total / opening);
  }
  for (size_t step = 0; step < sequence.steps(); ++step, row.swap(before)) {
    lstm::standardise(standard, sequence.row(step).data(), 1, row.data());
    for (size_t i = 0; i < row.size(); ++i) summaries[i].add(row[i], before[i]);
  }
  return summaries;
}

/// One figure of one feature, in both classes.
class Contrast {
 public:
  void add(double value, bool malicious) {
    ++counts_[malicious];
    sums_[malicious] += value;
    squares_[malicious] += value * value;
  }

  double welch_t() const {
    if (counts_[0] < 2 || counts_[1] < 2) return 0;
    return std::abs(mean(1) - mean(0)) / std::sqrt(uncertainty(0) + uncertainty(1) + 1e-12);
  }

 private:
  double mean(int side) const { return sums_[side] / counts_[side]; }
  double uncertainty(int side) const {
    return std::max(0.0, squares_[side] / counts_[side] - mean(side) * mean(side)) /
           (counts_[side] - 1);
  }

  std::array<double, 2> counts_{};
  std::array<double, 2> sums_{};
  std::array<double, 2> squares_{};
};

}  // namespace

std::vector<float> feature_emphasis(std::span<const SequenceExample> examples,
                                    const Standardiser& standard) {
  // Chance reaches the first t in a few features of a hundred, and the second in none.
  constexpr double kChanceT = 2.5;
  constexpr double kCertainT = 5.5;
  // What is left to a feature that may tell only together with others. It takes many examples to
  // tell such a thing from chance.
  const double floor = std::min(0.3, 0.01 * examples.size() / standard.scales.size());

  std::vector<std::array<Contrast, Summary::kFigures>> contrasts(standard.scales.size());
  for (const SequenceExample& example : examples) {
    const std::vector<Summary> summaries = summarise(example.sequence, standard);
    for (size_t i = 0; i < summaries.size(); ++i) {
      for (size_t j = 0; const float figure : summaries[i].figures(example.sequence.steps())) {
        contrasts[i][j++].add(figure, example.malicious);
      }
    }
  }

  std::vector<float> emphasis;
  float strongest = 0;
  for (const auto& figures : contrasts) {
    double t = 0;
    for (const Contrast& contrast : figures) t = std::max(t, contrast.welch_t());
    const double trust = std::clamp((t - kChanceT) / (kCertainT - kChanceT), 0.0, 1.0);
    emphasis.push_back(static_cast<float>(floor + trust * trust));
    strongest = std::max(strongest, emphasis.back());
  }
  for (float& share : emphasis) share /= strongest;
  return emphasis;
}

std::vector<float> chunk_oddities(const Sequence& sequence, const Standardiser& standard,
                                  std::span<const float> emphasis) {
  const size_t steps = sequence.steps();
  std::vector<float> energies(steps);
  for (size_t i = 0; i < emphasis.size(); ++i) {
    constexpr float kLeastEmphasis = 0.2F;  // Those below add little but time.
    if (emphasis[i] < kLeastEmphasis) continue;
    double mean = 0;
    for (size_t step = 0; step < steps; ++step) mean += standard.clipped(sequence.row(step), i);
    mean /= steps;
    for (size_t step = 0; step < steps; ++step) {
      const double gap = emphasis[i] * (standard.clipped(sequence.row(step), i) - mean);
      energies[step] += static_cast<float>(gap * gap);
    }
  }
  const double usual = std::accumulate(energies.begin(), energies.end(), 0.0) / steps;
  std::vector<float> oddities(lstm::chunk_count(steps));
  for (size_t i = 0; i < oddities.size(); ++i) {
    const lstm::Chunk chunk = lstm::chunk_at(i, steps);
    double excess = 0;
    for (size_t step = chunk.lead; step < chunk.steps; ++step) {
      excess += energies[chunk.first + step] - usual;
    }
    oddities[i] = static_cast<float>(std::abs(excess));
  }
  return oddities;
}

}  // namespace telltale
