#pragma once

#include <cstdint>

#include "learn/examples.h"
#include "models/kernel_machine.h"

namespace telltale {

struct SvmSettings {
  SvmKernel::Shape shape = SvmKernel::Shape::kRbf;
  int degree = 3;
  double cost = 1;  ///< libsvm's C: the lower, the smoother the boundary.
  uint64_t seed = 0;
};

/// A support vector machine, by libsvm, from examples of both classes. Gamma is one over the number
/// of features that vary. The time grows with the square of the rows, so large data is sampled.
KernelMachine fit_svm(const Examples& examples, const SvmSettings& settings);

}  // namespace telltale
