#pragma once

#include <cstddef>
#include <span>

#include "base/error.h"
#include "base/matrix.h"

namespace telltale {

/// Consecutive rows of a matrix, which must outlive it: a feature vector for each step in time.
class Sequence {
 public:
  /// Throws unless `rows` holds these steps.
  Sequence(const Matrix& rows, size_t first, size_t steps)
      : rows_(&rows), first_(first), steps_(steps) {
    if (first > rows.rows() || steps > rows.rows() - first) {
      throw Error("a sequence reaches past the last row");
    }
  }
  Sequence(const Matrix& rows) : Sequence(rows, 0, rows.rows()) {}

  size_t steps() const { return steps_; }
  size_t features() const { return rows_->columns(); }
  std::span<const float> row(size_t step) const { return rows_->row(first_ + step); }

 private:
  const Matrix* rows_;
  size_t first_;
  size_t steps_;
};

}  // namespace telltale
