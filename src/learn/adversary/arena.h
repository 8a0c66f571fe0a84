#pragma once

#include <span>
#include <vector>

#include "models/judge.h"

namespace telltale {

/// A change to a run: one number for each thing that may change. All zero is none.
using Change = std::vector<float>;

/// The changes that may be made to one run's numbers, and what a model then says. No program is
/// touched. For one thread; all arguments must outlive it.
class Arena {
 public:
  Arena(const Model& model, const Form& guide, const Judgement& start)
      : model_(model), guide_(guide), start_(start), judge_(model) {}
  virtual ~Arena() = default;

  virtual Judgement judge(const Change& change) = 0;
  /// Of the guide's margin, at a judgement that `judge` gave.
  virtual Change slopes(const Judgement& at) = 0;

  size_t block = 1;  ///< So many numbers in a row belong to one event.
  Change least;
  Change most;

 protected:
  const Model& model_;
  const Form& guide_;
  const Judgement& start_;
  Judge judge_;
};

/// Physically possible: counts only grow, in each step by at most `intensity` times their input's
/// `allowance`. Features mostly take logarithms, so a change is that of log(1 + count).
class CountArena : public Arena {
 public:
  CountArena(const Model& model, const Form& guide, const Judgement& start,
             std::span<const double> allowance, double intensity);

  Judgement judge(const Change& change) override;
  Change slopes(const Judgement& at) override;

 private:
  Extractor extractor_;
};

/// Unconstrained: each feature moves by itself, either way, by at most `deviations` standard
/// deviations. No program can do that.
class FeatureArena : public Arena {
 public:
  FeatureArena(const Model& model, const Form& guide, const Judgement& start,
               const Standardiser& standard, double deviations);

  Judgement judge(const Change& change) override;
  Change slopes(const Judgement& at) override;

 private:
  std::vector<float> spreads_;
};

/// For each input that is a count, its mean in a step of these frames; else 0.
std::vector<double> mean_counts(const Graph& graph, std::span<const Frame> benign);

}  // namespace telltale
