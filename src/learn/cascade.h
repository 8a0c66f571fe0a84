#pragma once

#include "learn/train.h"

namespace telltale {

/// Whether any run has a trace beside its counters.
bool has_pairs(const Dataset& dataset);

/// Each run's trace in its place, with its labels and groups. Throws if a run has none.
Dataset traces_of(const Dataset& dataset);

/// The model that confirms or denies what `first` suspects. It learns from the stretches of trace
/// that it will be asked about, and is set to deny hardly any true alarm.
Training train_second_stage(const Dataset& dataset, const Model& first,
                            const TrainOptions& options);

}  // namespace telltale
