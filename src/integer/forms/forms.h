#pragma once

#include "integer/history.h"
#include "integer/quantity.h"
#include "models/model.h"

// Each form in integers. They give calibrated log-odds, with `kLogOddsFractionBits` bits.
namespace telltale::integer {

Value lower(const Context& context, const TreeEnsemble& form, const Calibration& calibration);
Value lower(const Context& context, const RuleList& form, const Calibration& calibration);
Value lower(const Context& context, const TableSum& form, const Calibration& calibration);
Value lower(const Context& context, const Linear& form, const Calibration& calibration);
Value lower(const Context& context, const Gaussians& form, const Calibration& calibration);
Value lower(const Context& context, const Perceptron& form, const Calibration& calibration);
Value lower(const Context& context, const KernelMachine& form, const Calibration& calibration);

/// Over the steps of the history, whose `standardised` features `inputs` has kept.
Value lower(const Context& context, const Lstm& form, const Calibration& calibration,
            const History& history, std::span<const Row> inputs);

/// From a value with `bits` bits.
inline Value to_log_odds(const Value& value, int bits) {
  return clamp(value >> (bits - kLogOddsFractionBits), kLogOddsRange);
}

}  // namespace telltale::integer
