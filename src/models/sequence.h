#pragma once

#include <cstddef>
#include <span>

#include "base/error.h"
#include "base/matrix.h"

namespace telltale {

/// A feature vector for each step in time, one after another. The values must outlive it.
class Sequence {
 public:
  Sequence(std::span<const float> values, size_t features)
      : values_(values),
        features_(features),
        steps_(features == 0 ? 1 : values.size() / features) {}
  /// Throws unless `rows` holds these steps.
  Sequence(const Matrix& rows, size_t first, size_t steps)
      : features_(rows.columns()), steps_(steps) {
    if (first > rows.rows() || steps > rows.rows() - first) {
      throw Error("a sequence reaches past the last row");
    }
    values_ = {rows.row(first).data(), steps * features_};
  }
  Sequence(const Matrix& rows) : Sequence(rows, 0, rows.rows()) {}

  size_t steps() const { return steps_; }
  size_t features() const { return features_; }
  std::span<const float> row(size_t step) const {
    return values_.subspan(step * features_, features_);
  }

 private:
  std::span<const float> values_;
  size_t features_;
  size_t steps_;
};

}  // namespace telltale
