#include "learn/learners/logistic.h"

#include <deque>

#include "learn/learners/standard_rows.h"
#include "learn/learners/vectors.h"

namespace telltale {
namespace {

using Numbers = std::vector<float>;

/// The objective over the cost, at a point that starts at zero. The last coefficient is the bias,
/// which is not shrunk.
class Objective {
 public:
  Objective(const StandardRows& data, double cost)
      : data_(data),
        columns_(transposed(data.points)),
        shrinkage_(static_cast<float>(1 / cost)),
        point_(columns_.rows() + 1),
        log_odds_(data.size()),
        w_(data.size()),
        wz_(data.size()) {
    columns_.append(Numbers(data.size(), 1));
    respond();
  }

  const Numbers& point() const { return point_; }

  Numbers gradient() const {
    Numbers gradient(point_.size());
    for (size_t i = 0; i < point_.size(); ++i) gradient[i] = -dot(columns_.row(i), wz_);
    add_scaled(std::span(gradient).first(point_.size() - 1), shrinkage_, shrunk(point_));
    return gradient;
  }

  /// Moves along `direction`, where the slope starts as `first_slope`, until it is nearly level.
  /// This is Newton's method, kept between lengths known to be too short and too long.
  void descend(const Numbers& direction, float first_slope) {
    constexpr int kMostTries = 20;
    constexpr float kLevel = 0.1F;
    Numbers change(data_.size());
    for (size_t i = 0; i < direction.size(); ++i) add_scaled(change, direction[i], columns_.row(i));
    float too_short = 0;
    float too_long = HUGE_VALF;
    float length = 0;
    float next = 1;
    for (int tries = 0; tries < kMostTries; ++tries) {
      add_scaled(point_, next - length, direction);
      add_scaled(log_odds_, next - length, change);
      length = next;
      respond();
      const LineSums sums = line_sums(change, w_, wz_);
      const float slope = shrinkage_ * dot(shrunk(point_), shrunk(direction)) - sums.wxz;
      if (std::abs(slope) <= -kLevel * first_slope) return;
      (slope < 0 ? too_short : too_long) = length;
      next = length - slope / (shrinkage_ * dot(shrunk(direction), shrunk(direction)) + sums.wxx);
      if (!(next > too_short && next < too_long)) {
        next = std::min(2 * length, (too_short + too_long) / 2);
      }
    }
  }

 private:
  static std::span<const float> shrunk(const Numbers& all) { return {all.data(), all.size() - 1}; }
  void respond() { working_response(log_odds_, data_.signs, data_.weights, HUGE_VALF, w_, wz_); }

  const StandardRows& data_;
  Matrix columns_;
  float shrinkage_;
  Numbers point_;
  Numbers log_odds_;
  Numbers w_;
  Numbers wz_;
};

/// A step, and how it changed the gradient.
struct Lesson {
  Numbers step;
  Numbers change;
  float curvature;  ///< Their product.
};

/// Minus the gradient, times the inverse curvature that the lessons suggest, the newest first.
Numbers direction_from(const std::deque<Lesson>& lessons, Numbers gradient, float first_scale) {
  Numbers shares;
  for (const Lesson& lesson : lessons) {
    shares.push_back(dot(lesson.step, gradient) / lesson.curvature);
    add_scaled(gradient, -shares.back(), lesson.change);
  }
  const float scale = lessons.empty()
                          ? first_scale
                          : lessons[0].curvature / dot(lessons[0].change, lessons[0].change);
  Numbers direction(gradient.size());
  add_scaled(direction, -scale, gradient);
  for (size_t i = lessons.size(); i-- > 0;) {
    const auto& [step, change, curvature] = lessons[i];
    add_scaled(direction, -shares[i] - dot(change, direction) / curvature, step);
  }
  return direction;
}

Numbers difference(Numbers after, const Numbers& before) {
  add_scaled(after, -1, before);
  return after;
}

}  // namespace

Linear fit_logistic(const Examples& examples, double cost) {
  constexpr int kMostSteps = 250;
  constexpr size_t kLessons = 30;
  constexpr float kTolerance = 1e-4F;  // Of the gradient's first length.
  const StandardRows data(examples);
  Objective objective(data, cost);
  Numbers gradient = objective.gradient();
  const float least_square = kTolerance * kTolerance * dot(gradient, gradient);
  std::deque<Lesson> lessons;
  for (int steps = 0; steps < kMostSteps && dot(gradient, gradient) > least_square; ++steps) {
    const Numbers start = objective.point();
    const Numbers direction = direction_from(lessons, gradient, 1.F / data.size());
    objective.descend(direction, dot(gradient, direction));
    const Numbers before = std::exchange(gradient, objective.gradient());
    Lesson lesson{difference(objective.point(), start), difference(gradient, before), 0};
    lesson.curvature = dot(lesson.step, lesson.change);
    if (!std::isnormal(lesson.curvature) || lesson.curvature < 0) break;  // Only rounding is left.
    lessons.push_front(std::move(lesson));
    if (lessons.size() > kLessons) lessons.pop_back();
  }
  const Numbers& point = objective.point();
  return data.linear({point.begin(), point.end() - 1}, point.back());
}

}  // namespace telltale
