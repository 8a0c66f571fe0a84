#include "learn/departures/gaussian.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>

#include "base/error.h"
#include "learn/standardiser.h"

namespace telltale {
namespace {

/// The fit grows with the cube of the features, and the model with their square.
constexpr size_t kMostFeatures = 2'000;
/// Support vectors lie this many standard deviations out, clear of rounding and of clipping.
constexpr float kReach = 4;

/// A feature that never varied is the surest sign of a departure, so it must keep a scale.
Standardiser watchful_standardiser(const Matrix& rows) {
  Standardiser standard = fit_standardiser(rows);
  for (size_t i = 0; i < standard.scales.size(); ++i) {
    if (standard.scales[i] == 0)
      standard.scales[i] = 100 / std::max(1.0F, std::abs(standard.centers[i]));
  }
  return standard;
}

/// Rows that turn a standardised vector into uncorrelated values of variance 1.
Eigen::MatrixXd whitening(const Matrix& rows, const Standardiser& standard) {
  const auto features = static_cast<Eigen::Index>(rows.columns());
  const auto count = static_cast<double>(std::max<size_t>(rows.rows(), 1));
  Eigen::MatrixXd values(features, rows.rows());
  for (Eigen::Index row = 0; row < values.cols(); ++row) {
    for (Eigen::Index i = 0; i < features; ++i) values(i, row) = standard.clipped(rows.row(row), i);
  }
  // Few rows make some directions look far narrower than they are.
  const double ridge = 0.01 + 0.1 * static_cast<double>(features) / count;
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(features, features);
  Eigen::MatrixXd covariance = ridge * identity;
  covariance.selfadjointView<Eigen::Lower>().rankUpdate(values, 1 / count);
  return covariance.llt().matrixL().solve(identity);
}

}  // namespace

KernelMachine fit_gaussian(const Matrix& rows) {
  const size_t features = rows.columns();
  if (features > kMostFeatures) {
    throw Error(fmt::format("{} features are more than the {} that a gaussian can take", features,
                            kMostFeatures),
                "use --kind isolation-forest, or name fewer events with --events");
  }
  Standardiser standard = watchful_standardiser(rows);
  const Eigen::MatrixXd directions = whitening(rows, standard);

  Matrix vectors(features);
  std::vector<float> weights;
  std::vector<float> vector(features);
  double bias = 0;
  for (const auto& direction : directions.rowwise()) {
    const double length = direction.norm();
    for (const float reach : {kReach, -kReach}) {
      for (size_t i = 0; i < features; ++i) {
        const auto along = static_cast<float>(direction(static_cast<Eigen::Index>(i)) / length);
        vector[i] = standard.centers[i] + reach * along / standard.scales[i];
      }
      vectors.append(vector);
      weights.push_back(static_cast<float>(length * length / 2 / static_cast<double>(features)));
      bias -= weights.back();
    }
  }
  return {{SvmKernel::Shape::kPolynomial, 1 / kReach, 2},
          std::move(standard),
          std::move(vectors),
          std::move(weights),
          static_cast<float>(bias)};
}

}  // namespace telltale
