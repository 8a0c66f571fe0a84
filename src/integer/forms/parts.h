#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "integer/fixed_point.h"
#include "integer/forms/forms.h"

namespace telltale::integer {

/// For a form whose margin is a bias plus one stored number from each of its parts.
class Parts {
 public:
  Parts(size_t count, double bias, const Calibration& calibration)
      : count_(std::max<size_t>(count, 1)),
        bias_(bias),
        calibration_(calibration),
        bits_(kLogOddsFractionBits + static_cast<int>(std::bit_width(count_ - 1))) {}

  /// The log-odds that stand for a part's number, with its share of the bias.
  int64_t share(double value) const {
    const double share =
        calibration_.slope * value + calibration_.log_odds(bias_) / static_cast<double>(count_);
    if (count_ > 1) return fixed(share, bits_);
    // Rounding down keeps the verdict, and holding it here saves holding it in hardware.
    return static_cast<int64_t>(std::clamp<double>(std::floor(std::ldexp(share, bits_)),
                                                   kLogOddsRange.low, kLogOddsRange.high));
  }
  Value log_odds(const Value& sum) const { return to_log_odds(sum, bits_); }

 private:
  size_t count_;
  double bias_;
  Calibration calibration_;
  int bits_;
};

/// Numbers a part's different outcomes, so that hardware chooses among short numbers.
class Outcomes {
 public:
  Value number_of(int64_t outcome) {
    const auto index = std::ranges::find(outcomes_, outcome) - outcomes_.begin();
    if (index == std::ssize(outcomes_)) outcomes_.push_back(outcome);
    return index;
  }
  Value look_up(Builder& builder, const Value& number) const {
    return builder.table("outcomes", outcomes_)(number);
  }

 private:
  std::vector<int64_t> outcomes_;
};

/// Whether a feature is above a threshold; `if_missing` where it is missing.
inline Value is_above(const Context& context, size_t feature, float threshold, bool if_missing) {
  const Quantity& quantity = context.features[feature];
  return select(quantity.missing, if_missing,
                quantity.value > quantity.bound(threshold, context.precision));
}

/// Such tests as tables, for a loop.
class Tests {
 public:
  explicit Tests(const Context& context) : context_(context) {}

  void add(size_t feature, float threshold, bool if_missing) {
    features_.push_back(static_cast<int64_t>(feature));
    bounds_.push_back(context_.features[feature].bound(threshold, context_.precision));
    if_missing_.push_back(if_missing);
  }
  size_t size() const { return features_.size(); }

  /// Stores the features, and so comes before the loop.
  Row finish() const {
    Builder& builder = context_.builder;
    return [compared = Compared(context_), feature = builder.table("tested", features_),
            bound = builder.table("bounds", bounds_),
            if_missing = builder.table("if_missing", if_missing_)](const Value& i) {
      return select(compared.missing(feature(i)), if_missing(i),
                    compared.values(feature(i)) > bound(i));
    };
  }

 private:
  const Context& context_;
  std::vector<int64_t> features_;
  std::vector<int64_t> bounds_;
  std::vector<int64_t> if_missing_;
};

}  // namespace telltale::integer
