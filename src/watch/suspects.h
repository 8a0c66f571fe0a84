#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "explain/finding.h"
#include "explain/hot_code.h"
#include "recording/live.h"

namespace telltale {

/// The code that ran during an episode, and in which process.
class Suspects {
 public:
  using Suspicion = std::function<double(const live::Tick&)>;

  void add(const live::Tick& tick, const std::shared_ptr<const Thread>& process, double weight = 1);

  /// The functions most to blame, each with its hottest loop. A sample is blamed as far as
  /// `suspicion` says of it alone, so a small malicious loop ranks above the honest work round it.
  /// The function that takes a measurement ranks above those that it calls.
  std::vector<Place> places(const Suspicion& suspicion) const;
  /// The same ranking to any length. Each weight is a share of all the blame.
  std::vector<HotFunction> functions(const Suspicion& suspicion, size_t most,
                                     double least_share_of_first = 0) const;

 private:
  struct Suspect {
    live::Tick tick;  ///< The first at this address.
    std::shared_ptr<const Thread> process;
    double samples = 0;
  };

  std::map<std::pair<int32_t, uint64_t>, Suspect> by_address_;
};

}  // namespace telltale
