#include "learn/standardiser.h"

#include "features/reductions.h"

namespace telltale {

Standardiser fit_standardiser(const Matrix& rows) {
  // Less variation than this is the rounding of floats, and scaling it up would make it count.
  constexpr double kRounding = 1e-6;
  Standardiser standard;
  std::vector<double> column(rows.rows());
  for (size_t feature = 0; feature < rows.columns(); ++feature) {
    for (size_t row = 0; row < rows.rows(); ++row) column[row] = rows.row(row)[feature];
    const double mean = mean_of(column);
    const double spread = spread_of(column);
    standard.centers.push_back(std::isnan(mean) ? 0 : static_cast<float>(mean));
    const bool varies = spread > kRounding * std::abs(mean) + 1e-30;
    standard.scales.push_back(varies ? static_cast<float>(1 / spread) : 0);
  }
  return standard;
}

}  // namespace telltale
