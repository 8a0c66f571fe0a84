#include "features/operations.h"

#include <array>

namespace telltale {
namespace {

using enum Signature;

// In the order of `Op`.                                       causal  monotone  exact
// clang-format off
constexpr std::array kOperations{
    Operation{Op::kInput,       "input",        kToSeries,        0, {true,  true,  true}},
    Operation{Op::kRate,        "rate",         kSeriesToSeries,  1, {true,  false, false}},
    Operation{Op::kLog,         "log",          kElementwise,     1, {true,  true,  true}},
    Operation{Op::kSum,         "sum",          kElementwise,    -1, {true,  true,  false}},
    Operation{Op::kRatio,       "ratio",        kElementwise,     2, {true,  false, false}},
    Operation{Op::kLogRatio,    "log-ratio",    kElementwise,     2, {true,  false, true}},
    Operation{Op::kTotal,       "total",        kSeriesToScalar,  1, {true,  true,  true}},
    Operation{Op::kMean,        "mean",         kSeriesToScalar,  1, {true,  false, true}},
    Operation{Op::kQuantile,    "quantile",     kSeriesToScalar,  1, {true,  false, true}},
    Operation{Op::kSpread,      "spread",       kSeriesToScalar,  1, {true,  false, false}},
    Operation{Op::kMeanStep,    "mean-step",    kSeriesToScalar,  1, {true,  false, true}},
    Operation{Op::kTrend,       "trend",        kSeriesToScalar,  1, {true,  false, true}},
    Operation{Op::kPhase,       "phase",        kSeriesToScalar,  1, {false, false, false}},
    Operation{Op::kPhaseSpread, "phase-spread", kSeriesToScalar,  1, {false, false, false}},
    Operation{Op::kDuration,    "duration",     kToScalar,        0, {false, true,  false}},
};
// clang-format on

static_assert([] {
  for (size_t i = 0; i < kOperations.size(); ++i) {
    if (static_cast<size_t>(kOperations[i].op) != i) return false;
  }
  return true;
}());

}  // namespace

std::span<const Operation> operations() { return kOperations; }

}  // namespace telltale
