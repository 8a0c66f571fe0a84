#include "explain/perturb/ranking.h"

#include <algorithm>
#include <numeric>

#include "explain/spans.h"

namespace telltale {
namespace {

constexpr size_t kFewestPerturbations = 128;
/// A block with less than this share of the heaviest one's weight is within the regression's noise.
constexpr double kLeastShareOfHeaviest = 0.08;
/// And a signal with less than this.
constexpr double kLeastShareOfHeaviestSignal = 0.02;
constexpr size_t kMostStepsForSignals = 256;
constexpr size_t kWidestSweep = 8;
constexpr int kRandomMaskings = 20;

/// Cuts a stretch into pieces of that size; the last may be shorter.
void cut(Window steps, size_t size, std::vector<Window>& pieces) {
  for (size_t begin = steps.begin; begin < steps.end; begin += size) {
    pieces.push_back({begin, std::min(begin + size, steps.end)});
  }
}

size_t piece_size(size_t steps, size_t most_pieces, size_t finest) {
  return finest * ((steps - 1) / (most_pieces * finest) + 1);
}

std::vector<Perturbation> parts_of(const std::vector<Window>& pieces) {
  std::vector<Perturbation> parts;
  parts.reserve(pieces.size());
  for (const Window& piece : pieces) parts.push_back({{piece}});
  return parts;
}

/// The heaviest steps, up to that many, as stretches.
std::vector<Window> heaviest(std::span<const double> weights, size_t most) {
  std::vector<size_t> order = heaviest_steps(weights, most);
  std::ranges::sort(order);
  std::vector<Window> stretches;
  for (const size_t step : order) {
    if (stretches.empty() || stretches.back().end != step) stretches.push_back({step});
    stretches.back().end = step + 1;
  }
  return stretches;
}

/// A tenth of the steps, or as many as hold most of the weight: what is left of a long behaviour
/// would convince the model as well as all of it.
size_t steps_to_test(std::span<const double> weights) {
  constexpr double kShareOfWeight = 0.95;
  std::vector<double> sums(weights.begin(), weights.end());
  std::ranges::sort(sums, std::greater());
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const size_t needed =
      std::ranges::lower_bound(sums, kShareOfWeight * sums.back()) - sums.begin() + 1;
  return std::max(needed, weights.size() / 10);
}

}  // namespace

double Ranker::evidence_after(const Perturbation& masks) {
  return masking_.evidence(1, [&](size_t) { return masks; })[0];
}

std::vector<double> Ranker::weigh(const std::vector<Perturbation>& parts) {
  const auto evidence_without = [&](const Matrix& hidden) {
    return masking_.evidence(hidden.rows(), [&](size_t row) {
      Perturbation masks;
      masks.reserve(parts.size());
      for (size_t i = 0; i < parts.size(); ++i) {
        if (hidden.row(row)[i] != 0) masks.insert(masks.end(), parts[i].begin(), parts[i].end());
      }
      return masks;
    });
  };
  const size_t perturbations =
      std::max(kFewestPerturbations, masking_.samples_per_part * parts.size());
  return surrogates_
      .emplace_back(
          fit_surrogate(parts.size(), perturbations, drop_outliers_, random_, evidence_without))
      .weights;
}

std::vector<double> Ranker::weigh_by_sweeping(const std::vector<Window>& pieces) {
  Perturbation all;
  for (const Window& piece : pieces) all.push_back({piece});
  const double most = evidence_after({});
  const double least = evidence_after(all);
  for (size_t width = 1; most > least && width <= kWidestSweep; width *= 2) {
    const auto row_end = [&](size_t first) {
      size_t end = first + 1;
      while (end < std::min(first + width, all.size()) && pieces[end].begin == pieces[end - 1].end)
        ++end;
      return end;
    };
    const std::vector<double> alone = masking_.evidence(all.size(), [&](size_t first) {
      Perturbation others(all.data(), all.data() + first);
      others.insert(others.end(), all.data() + row_end(first), all.data() + all.size());
      return others;
    });
    const std::vector<double> without = masking_.evidence(all.size(), [&](size_t first) {
      return Perturbation(all.data() + first, all.data() + row_end(first));
    });
    std::vector<double> weights(all.size());
    for (size_t first = 0; first < all.size(); ++first) {
      const double gain = std::max(0.0, (alone[first] - least) + (most - without[first]));
      for (size_t i = first, end = row_end(first); i < end; ++i)
        weights[i] += gain / (width * width);
    }
    // Pieces that simply add up give twice the whole.
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (sum < most - least) continue;
    for (double& weight : weights) weight *= (most - least) / sum;
    return weights;
  }
  return {};
}

std::vector<double> Ranker::weigh_steps() {
  const size_t steps = masking_.frame.steps;
  const size_t most_parts = masking_.most_parts;
  std::vector<double> weights(steps);
  std::vector<Window> blocks;
  const size_t block_size = piece_size(steps, most_parts, masking_.finest);
  cut({0, steps}, block_size, blocks);
  if (blocks.size() < 2) return weights;

  const std::vector<double> coarse = weigh(parts_of(blocks));
  const double bar = std::max(1e-6, kLeastShareOfHeaviest * std::ranges::max(coarse));
  std::vector<size_t> telling;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (coarse[i] >= bar) telling.push_back(i);
  }
  if (telling.empty()) return weights;

  const size_t size = piece_size(telling.size() * block_size, most_parts, masking_.finest);
  std::vector<Window> pieces;
  for (const size_t block : telling) cut(blocks[block], size, pieces);
  const auto spread = [&](Window piece, double weight) {
    std::ranges::fill(std::span(weights).subspan(piece.begin, piece.size()), weight / piece.size());
  };
  std::vector<double> fine(pieces.size());
  if (size < block_size) {
    if (const std::vector<double> swept = weigh_by_sweeping(pieces); !swept.empty()) {
      for (size_t i = 0; i < pieces.size(); ++i) spread(pieces[i], swept[i]);
      return weights;
    }
    fine = weigh(parts_of(pieces));
  }

  // A block's weight goes to its pieces as they earned it. If they earned next to nothing, it was
  // noise; unless no piece did, as when only whole blocks make a difference.
  std::vector<double> net(blocks.size());
  std::vector<double> earned(blocks.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    net[pieces[i].begin / block_size] += fine[i];
    earned[pieces[i].begin / block_size] += fine[i] = std::max(0.0, fine[i]);
  }
  const double most_earned = std::ranges::max(net);
  const bool pieces_tell = most_earned > kLeastShareOfHeaviest * bar;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const size_t block = pieces[i].begin / block_size;
    if (pieces_tell && net[block] < kLeastShareOfHeaviest * most_earned) continue;
    const double share = pieces_tell ? fine[i] / earned[block]
                                     : static_cast<double>(pieces[i].size()) / blocks[block].size();
    spread(pieces[i], coarse[block] * share);
  }
  return weights;
}

std::vector<double> Ranker::weigh_signals(std::span<const SignalFeatures> signals,
                                          std::span<const double> step_weights) {
  std::vector<Window> stretches = heaviest(step_weights, kMostStepsForSignals);
  if (stretches.empty()) stretches = {{0, masking_.frame.steps}};
  std::vector<Perturbation> parts;
  for (const SignalFeatures& signal : signals) {
    Perturbation& part = parts.emplace_back();
    if (!signal.own.empty()) {
      for (const Window& stretch : stretches) part.push_back({stretch, signal.own});
    }
    if (signal.shared.empty()) continue;
    for (const Window& stretch : heaviest(signal.marks, SIZE_MAX))
      part.push_back({stretch, signal.shared});
  }
  std::vector<double> weights = weigh(parts);
  const double noise = kLeastShareOfHeaviestSignal * std::ranges::max(weights);
  std::ranges::replace_if(
      weights, [&](double weight) { return std::abs(weight) < noise; }, 0.0);
  return weights;
}

MaskingTest Ranker::test(std::span<const double> step_weights) {
  const size_t steps = step_weights.size();
  const std::vector<Window> stretches = heaviest(step_weights, steps_to_test(step_weights));
  // All stretches move together, round the end of the run, so that they never overlap. The first
  // time, they stay.
  const std::vector<double> left = masking_.evidence(1 + kRandomMaskings, [&](size_t turn) {
    const size_t shift = turn == 0 ? 0 : random_.below(steps);
    Perturbation masks;
    for (const Window& stretch : stretches) {
      const size_t begin = (stretch.begin + shift) % steps;
      const size_t end = begin + stretch.size();
      masks.push_back({{begin, std::min(end, steps)}});
      if (end > steps) masks.push_back({{0, end - steps}});
    }
    return masks;
  });
  const double whole = evidence_after({});
  MaskingTest result{.top_ranked = whole - left[0]};
  for (const Window& stretch : stretches) result.steps += stretch.size();
  for (const double one : std::span(left).subspan(1))
    result.at_random += (whole - one) / kRandomMaskings;
  return result;
}

}  // namespace telltale
