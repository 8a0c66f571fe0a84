#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace telltale {

enum class Op : uint8_t {
  kInput,
  kRate,
  kLog,
  kSum,
  kRatio,
  kLogRatio,
  kTotal,
  kMean,
  kQuantile,
  kSpread,
  kMeanStep,
  kTrend,
  kPhase,
  kPhaseSpread,
  kDuration,
};

/// What an operation, or a whole expression, can promise.
struct Traits {
  bool causal = false;    ///< Needs nothing from after the window, such as when the run ends.
  bool monotone = false;  ///< Added work never lowers it.
  bool exact = false;     ///< It has a form in integers, without division, that can be exported.

  bool meets(const Traits& needed) const {
    return (causal || !needed.causal) && (monotone || !needed.monotone) && (exact || !needed.exact);
  }
};

/// A series has a value for each step of time; a scalar has one for the window.
enum class Signature : uint8_t {
  kToSeries,
  kSeriesToSeries,
  kElementwise,  ///< Series to a series, or scalars to a scalar.
  kSeriesToScalar,
  kToScalar,
};

struct Operation {
  Op op;
  std::string_view name;  ///< As the model file spells it.
  Signature signature;
  int arity;  ///< -1: one or more.
  Traits traits;
};

std::span<const Operation> operations();
inline const Operation& operation(Op op) { return operations()[static_cast<size_t>(op)]; }

/// Whether it sums up a part of the run, and not the whole window.
constexpr bool is_of_phase(Op op) { return op == Op::kPhase || op == Op::kPhaseSpread; }

}  // namespace telltale
