#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace telltale {

/// Feature vectors, one after another. NaN is missing; nothing is infinite.
class Matrix {
 public:
  explicit Matrix(size_t columns = 0, size_t rows = 0)
      : columns_(columns), rows_(rows), values_(columns * rows) {}

  size_t columns() const { return columns_; }
  size_t rows() const { return rows_; }
  std::span<float> row(size_t index) { return {values_.data() + index * columns_, columns_}; }
  std::span<const float> row(size_t index) const {
    return {values_.data() + index * columns_, columns_};
  }

  void append(std::span<const float> row) {
    values_.insert(values_.end(), row.begin(), row.end());
    ++rows_;
  }

 private:
  size_t columns_;
  size_t rows_;
  std::vector<float> values_;
};

}  // namespace telltale
