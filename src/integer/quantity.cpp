#include "integer/quantity.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/statistics.h"
#include "integer/fixed_point.h"

namespace telltale::integer {
namespace {

/// Kept below `precision` while terms are added up.
constexpr int kGuardBits = 2;

/// Of a feature times its factor.
constexpr int kProductBits = Range::kMostBits - 2;

/// The low bits of a feature that are worth less than the precision, once it has that gain.
int idle_bits(double gain, int precision) {
  return gain == 0 ? 0 : std::clamp(-precision - 1 - std::ilogb(gain), 0, Range::kMostBits);
}

/// feature × weight and center × weight, with `precision + kGuardBits` bits.
class Weighted {
 public:
  Weighted(const Context& context, std::span<const double> weights, std::span<const float> centers)
      : excess_bits_(context.precision - kGuardBits) {
    std::vector<double> gains;
    std::vector<Value> coarse;
    int widest = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
      const Quantity& feature = context.features[i];
      const double gain = gains.emplace_back(weights[i] * feature.unit);
      coarse.push_back(gain == 0 ? 0 : feature.value >> idle_bits(gain, context.precision));
      widest = std::max(widest, coarse.back().range().bits());
    }

    // In a loop, the widest value meets the widest factor, in range if never in fact. So a factor
    // that would be too wide for that hands its low bits over to its own value. A value is held
    // only where its term passes 2^18.
    const int bits = 2 * context.precision;
    const int factor_bits = std::max(context.precision + 1, kProductBits - widest);
    std::vector<int64_t> factors;
    std::vector<Value> missing;
    for (size_t i = 0; i < weights.size(); ++i) {
      const Quantity& feature = context.features[i];
      const int dropped = idle_bits(gains[i], context.precision);
      const int handed =
          gains[i] == 0 ? 0 : std::max(0, std::ilogb(gains[i]) + 1 + dropped + bits - factor_bits);
      const int64_t most = int64_t{1} << std::max(0, kProductBits - factor_bits - handed);
      coarse[i] = clamp(coarse[i], {-most, most}) << handed;
      factors.push_back(fixed(gains[i], dropped + bits - handed));
      missing.push_back(feature.missing);
      const double center = std::ldexp(centers[i] / feature.unit + 0.5, -dropped) - 0.5;
      offsets.push_back(fixed(center * static_cast<double>(factors.back()), handed - excess_bits_));
    }

    Builder& builder = context.builder;
    coarse_ = builder.gather("coarse", std::move(coarse));
    missing_ = builder.gather("is_missing", std::move(missing));
    factors_ = builder.table("factors", std::move(factors));
    offset = builder.table("offsets", offsets);
  }

  Value operator()(const Value& i) const {
    return select(missing_(i), offset(i), (coarse_(i) * factors_(i)) >> excess_bits_);
  }

  std::vector<int64_t> offsets;
  Row offset;

 private:
  int excess_bits_;
  Row coarse_;
  Row missing_;
  Row factors_;
};

}  // namespace

int64_t Quantity::bound(float threshold, int precision) const {
  int64_t below = value.range().low - 1;
  for (int64_t above = value.range().high + 1; above - below > 1;) {
    const int64_t middle = std::midpoint(below, above);
    const double real = static_cast<double>(middle) * unit;
    (static_cast<float>(awaits_log ? signed_log(real) : real) > threshold ? above : below) = middle;
  }
  const int idle = Value(below + 1).range().bits() - precision;
  if (!is_count || idle <= 0) return below;
  return (((below + 1 + (int64_t{1} << (idle - 1))) >> idle) << idle) - 1;
}

Compared::Compared(const Context& context) {
  std::vector<Value> all_values;
  std::vector<Value> all_missing;
  for (const Quantity& feature : context.features) {
    all_values.push_back(feature.value);
    all_missing.push_back(feature.missing);
  }
  values = context.builder.store("features", all_values);
  missing = context.builder.store("is_missing", all_missing);
}

Value weighted_sum(const Context& context, std::span<const double> weights,
                   std::span<const float> centers, double bias) {
  const Weighted terms(context, weights, centers);
  Value constant = fixed(bias, context.precision + kGuardBits);
  for (const int64_t offset : terms.offsets) constant = constant - offset;
  return context.builder.sum("sum", weights.size(), terms) + constant;
}

std::vector<Value> standardised(const Context& context, const Standardiser& standard) {
  const std::vector<double> scales(standard.scales.begin(), standard.scales.end());
  const Weighted terms(context, scales, standard.centers);
  const int64_t clip = fixed(Standardiser::kClip, context.precision);
  return context.builder.map("standard", scales.size(), [&](const Value& i) {
    return clamp((terms(i) - terms.offset(i)) >> kGuardBits, {-clip, clip});
  });
}

}  // namespace telltale::integer
