#include "learn/adversary/searches.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/random.h"

namespace telltale {
namespace {

constexpr int kRounds = 10;

/// A search's place, and the best that it has been. No predictor can learn the signs of slopes, so
/// its loops do not branch on them.
class Walk {
 public:
  explicit Walk(Arena& arena) : change(arena.most.size()), arena_(arena) { look(); }

  bool goes_on() const { return at_.verdict == Verdict::kMalicious; }
  double log_odds() const { return std::min(20.0, std::log(at_.score / (1 - at_.score))); }
  const Change& best() const { return best_; }

  /// The slopes, but 0 where a bound is in the way.
  Change open_slopes() {
    Change slopes = arena_.slopes(at_);
    for (size_t i = 0; i < slopes.size(); ++i) {
      const float slope = std::isfinite(slopes[i]) ? slopes[i] : 0;
      slopes[i] = slope * static_cast<float>(change[i] != bound(i, slope));
    }
    return slopes;
  }
  float bound(size_t i, float slope) const {
    return std::array{arena_.most[i], arena_.least[i]}[slope > 0];
  }

  /// Each number goes downhill by that share of its whole range.
  void step_by_sign(float share) {
    const Change slopes = open_slopes();
    for (size_t i = 0; i < slopes.size(); ++i) {
      const auto sign = static_cast<float>((slopes[i] > 0) - (slopes[i] < 0));
      change[i] -= sign * share * (arena_.most[i] - arena_.least[i]);
    }
    look();
  }

  /// Returns whether there was a way to go.
  bool step_to_boundary() {
    constexpr double kOvershoot = 0.5;  // In log-odds.
    const Change slopes = open_slopes();
    const double steepness = std::inner_product(slopes.begin(), slopes.end(), slopes.begin(), 0.0);
    if (steepness == 0) return false;
    const double length = (log_odds() + kOvershoot) / steepness;
    for (size_t i = 0; i < slopes.size(); ++i) change[i] -= static_cast<float>(length * slopes[i]);
    look();
    return true;
  }

  template <typename ChangeAt>
  void restart(const ChangeAt& change_at) {
    for (size_t i = 0; i < change.size(); ++i) change[i] = change_at(i);
    look();
  }

  void look() {
    for (size_t i = 0; i < change.size(); ++i)
      change[i] = std::min(std::max(change[i], arena_.least[i]), arena_.most[i]);
    at_ = arena_.judge(change);
    if (at_.score >= lowest_) return;
    lowest_ = at_.score;
    best_ = change;
  }

  Change change;

 private:
  Arena& arena_;
  Judgement at_;
  Change best_;
  double lowest_ = HUGE_VAL;
};

void follow_boundary(Walk& walk) {
  for (int round = 0; round < 2 * kRounds && walk.goes_on() && walk.step_to_boundary(); ++round) {
  }
}

}  // namespace

Change fgsm(Arena& arena) {
  Walk walk(arena);
  if (walk.goes_on()) walk.step_by_sign(1);
  return walk.best();
}

Change jsma(Arena& arena) {
  Walk walk(arena);
  std::vector<size_t> order(walk.change.size());
  std::iota(order.begin(), order.end(), 0);
  const size_t in_all = (order.size() + 2) / 3;
  const size_t at_once = (in_all + kRounds - 1) / kRounds;
  for (size_t moved = 0; moved < in_all && walk.goes_on(); moved += at_once) {
    const Change slopes = walk.open_slopes();
    Change gains(slopes.size());
    for (size_t i = 0; i < gains.size(); ++i)
      gains[i] = slopes[i] * (walk.change[i] - walk.bound(i, slopes[i]));
    std::ranges::partial_sort(order, order.begin() + static_cast<long>(at_once), std::greater(),
                              [&](size_t i) { return gains[i]; });
    for (const size_t i : std::span(order).first(at_once)) {
      if (slopes[i] != 0) walk.change[i] = walk.bound(i, slopes[i]);
    }
    walk.look();
  }
  return walk.best();
}

Change deepfool(Arena& arena) {
  Walk walk(arena);
  follow_boundary(walk);
  return walk.best();
}

Change pgd(Arena& arena) {
  constexpr int kRandomStarts = 16;
  constexpr float kStep = 0.15F;
  Walk walk(arena);
  const auto descend = [&](int steps) {
    for (int step = 0; step < steps && walk.goes_on(); ++step) walk.step_by_sign(kStep);
  };
  if (walk.goes_on()) walk.step_by_sign(1);
  descend(kRounds / 2);
  if (walk.goes_on()) walk.restart([](size_t) { return 0.0F; });
  descend(kRounds);
  if (walk.goes_on()) walk.restart([](size_t) { return 0.0F; });
  follow_boundary(walk);
  descend(1);

  Random random(0);
  for (int start = 0; start < kRandomStarts && walk.goes_on(); ++start) {
    // Each event gets its own share of the range, at all steps or at every other one at random.
    float share = 0;
    walk.restart([&](size_t i) {
      if (i % arena.block == 0)
        share = std::clamp(static_cast<float>(3 * random.uniform() - 1), 0.0F, 1.0F);
      return start % 3 == 2 && random.below(2) == 0
                 ? 0
                 : std::lerp(arena.least[i], arena.most[i], share);
    });
    descend(1);
  }
  return walk.best();
}

}  // namespace telltale
