#pragma once

#include <span>
#include <vector>

#include "integer/builder.h"
#include "models/standardiser.h"

namespace telltale::integer {

/// A node of the feature graph in integers: `value` times `unit`.
struct Quantity {
  Value value;
  Value missing;
  double unit = 1;
  bool is_count = false;  ///< Then a threshold needs only its leading bits.
  /// The feature is really this one's logarithm, which a comparison need not take.
  bool awaits_log = false;

  /// The greatest `value` whose feature is not above `threshold`, to `precision` bits.
  int64_t bound(float threshold, int precision) const;
};

/// What the forms are lowered with.
struct Context {
  Builder& builder;
  int precision;
  std::span<const Quantity> features;
};

/// The features, for a loop that compares them.
struct Compared {
  explicit Compared(const Context& context);

  Row values;
  Row missing;
};

/// The sum of (feature − center) × weight, with `precision + 2` bits. A missing one adds nothing.
Value weighted_sum(const Context& context, std::span<const double> weights,
                   std::span<const float> centers, double bias);

/// `Standardiser::clipped` of each feature, with `precision` bits.
std::vector<Value> standardised(const Context& context, const Standardiser& standard);

}  // namespace telltale::integer
