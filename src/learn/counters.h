#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learn/dataset.h"
#include "learn/options.h"

// A processor counts only a few events at once. These choose which.
namespace telltale {

struct Ranking {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string> (*rank)(const Dataset&, const TrainOptions&, size_t most);
};

/// The first is the default.
std::span<const Ranking> rankings();

/// The events that `options` allow and that the data counts.
std::vector<std::string> usable_events(const Dataset& dataset, const TrainOptions& options);

/// The `most` best events by `options.ranking`, best first. A shorter list is the start of a
/// longer one.
std::vector<std::string> rank_events(const Dataset& dataset, const TrainOptions& options,
                                     size_t most);

}  // namespace telltale
