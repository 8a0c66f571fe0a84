#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"
#include "features/frame.h"

namespace telltale {

/// What a form scores, a row for each window: one feature vector or, for a model of sequences, the
/// vectors of the window's steps, one after another.
class Features {
 public:
  Features(Matrix vectors = Matrix()) : vectors_(std::move(vectors)) {}
  Features(Matrix steps, std::vector<Window> sequences)
      : vectors_(std::move(steps)), sequences_(std::move(sequences)), are_sequences_(true) {}

  bool are_sequences() const { return are_sequences_; }
  size_t rows() const { return are_sequences_ ? sequences_.size() : vectors_.rows(); }
  size_t columns() const { return vectors_.columns(); }
  std::span<const float> row(size_t index) const {
    if (!are_sequences_) return vectors_.row(index);
    return {vectors_.row(sequences_[index].begin).data(), sequences_[index].size() * columns()};
  }

  /// One for each window, or for each step of the run.
  const Matrix& vectors() const { return vectors_; }
  Matrix& vectors() { return vectors_; }

  void append(const Features& more) {
    const size_t first = vectors_.rows();
    for (const Window steps : more.sequences_)
      sequences_.push_back({first + steps.begin, first + steps.end});
    for (size_t i = 0; i < more.vectors_.rows(); ++i) vectors_.append(more.vectors_.row(i));
  }

  /// Keeps only those windows.
  void keep_rows(std::span<const size_t> rows) {
    Matrix vectors(columns());
    std::vector<Window> sequences;
    for (const size_t index : rows)
      are_sequences_ ? sequences.push_back(sequences_[index]) : vectors.append(row(index));
    sequences_ = std::move(sequences);
    if (!are_sequences_) vectors_ = std::move(vectors);
  }

 private:
  Matrix vectors_;
  std::vector<Window> sequences_;
  bool are_sequences_ = false;
};

}  // namespace telltale
