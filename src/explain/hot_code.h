#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "features/frame.h"
#include "recording/recording.h"

namespace telltale {

/// Fills in what it knows of a site that has only an address.
using SiteNamer = std::function<void(Site&)>;

struct HotFunction {
  Site site;  ///< Its heaviest address.
  std::optional<Thread> thread;
  double weight = 0;
};

/// From the program, through its callers, to a function.
using Stack = std::vector<std::string>;

/// Passes the weight of a run's steps on to the code that ran in them: a trace's own locations, or
/// the samples of their time. The arguments must outlive it.
class HotCode {
 public:
  HotCode(const Recording& recording, const Frame& frame, std::span<const double> weights,
          SiteNamer namer = {})
      : recording_(recording), frame_(frame), weights_(weights), namer_(std::move(namer)) {}

  /// Heaviest first; empty if the recording does not say what ran.
  std::vector<HotFunction> functions(Window steps);
  std::optional<Thread> busiest_thread(Window steps);
  std::map<Stack, double> stacks();

 private:
  struct Visit {
    const Site* site;  ///< Either may be null.
    const Thread* thread;
    uint32_t caller;  ///< Index of a frame.
    double weight;
  };

  std::vector<Visit> visits(Window steps);
  void add_cycles(size_t step, std::vector<Visit>& visits);
  void add_samples(size_t step, std::vector<Visit>& visits);
  const Site* named(const Site& site);

  const Recording& recording_;
  const Frame& frame_;
  std::span<const double> weights_;
  SiteNamer namer_;
  std::map<std::pair<std::string, uint64_t>, Site> unnamed_;  ///< By module and address.
};

/// Its symbol; else its address.
std::string function_name(const Site& site);

}  // namespace telltale
