#pragma once

#include <span>

// The inner loops of the linear learners, in the widest vectors that the processor has. The spans
// of one call are equally long.
namespace telltale {

float dot(std::span<const float> a, std::span<const float> b);

/// to += scale × from
void add_scaled(std::span<float> to, float scale, std::span<const float> from);

/// What the weighted least-squares line through (x, z) needs of x.
struct LineSums {
  float wx;
  float wxx;
  float wxz;
};
LineSums line_sums(std::span<const float> x, std::span<const float> w, std::span<const float> wz);

/// The Newton step of the logistic loss as a regression. With p the probability at a row's
/// log-odds, its target z is (y − p) / p(1 − p), kept within ±`most_z`, and its weight w is
/// `weights` × (y − p) / z. Writes w and w × z.
void working_response(std::span<const float> log_odds, std::span<const float> signs,
                      std::span<const float> weights, float most_z, std::span<float> w,
                      std::span<float> wz);

/// The weight of the rows whose margin has the wrong sign.
float wrong_weight(std::span<const float> margins, std::span<const float> signs,
                   std::span<const float> weights);

}  // namespace telltale
