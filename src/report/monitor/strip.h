#pragma once

#include <span>
#include <vector>

namespace telltale {

/// A picture of values over time, in constant memory: when it is full, neighbouring columns merge.
class Strip {
 public:
  struct Column {
    double begin_s = 0;
    double end_s = 0;
    std::vector<float> means;
    size_t count = 0;
  };

  void add(double begin_s, double end_s, std::span<const float> values);
  const std::vector<Column>& columns() const { return columns_; }

 private:
  std::vector<Column> columns_;
  size_t per_column_ = 1;
};

}  // namespace telltale
