#pragma once

#include <vector>

#include "base/random.h"
#include "models/lstm.h"

namespace telltale::testing {

/// An LSTM as the textbook writes it, in doubles and with none of the library's arithmetic.
struct ReferenceLstm {
  explicit ReferenceLstm(const Lstm& form);

  struct Result {
    double margin = 0;
    double mean_jump = 0;  ///< Between adjacent hidden states.
    double mean_loudness = 0;
    std::vector<double> evidence;
  };
  Result run(const Sequence& sequence) const;

  Standardiser standard;
  size_t hidden;
  std::vector<double> parameters;
};

/// Its first feature never varies.
Lstm arbitrary_lstm(Random& random, size_t features, size_t hidden);

/// A few values are missing, and a few are wild.
Matrix arbitrary_rows(Random& random, size_t features, size_t steps);

}  // namespace telltale::testing
