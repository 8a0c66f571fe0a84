#include "features/spectra/fourier.h"

#include <fftw3.h>

#include <mutex>

namespace telltale {
namespace {

/// Of FFTW's functions, only those that execute a plan may run side by side.
std::mutex planner;

fftwf_complex* as_complex(AlignedFloats& values) {
  return reinterpret_cast<fftwf_complex*>(values.data());
}

}  // namespace

Fourier::Fourier(size_t size) : input_(2 * size), output_(2 * size) {
  const std::lock_guard lock(planner);
  // A plan that is chosen by timing would round differently from run to run.
  plan_.reset(fftwf_plan_dft_1d(static_cast<int>(size), as_complex(input_), as_complex(output_),
                                FFTW_FORWARD, FFTW_ESTIMATE | FFTW_DESTROY_INPUT),
              [](fftwf_plan plan) {
                const std::lock_guard destroying(planner);
                fftwf_destroy_plan(plan);
              });
}

const float* Fourier::run() {
  fftwf_execute(static_cast<fftwf_plan>(plan_.get()));
  return output_.data();
}

}  // namespace telltale
