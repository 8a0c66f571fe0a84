#include "learn/monitor/train_monitor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "learn/monitor/patience.h"
#include "learn/monitor/scorers.h"

namespace telltale {
namespace {

/// Marks the programs without annotations. Of the others, runs without any are left out.
std::vector<bool> choose_discovery(Corpus& corpus, bool for_all) {
  std::vector<bool> to_discover(corpus.programs.size(), true);
  for (Take& take : corpus.takes) {
    if (for_all) take.info.annotations.clear();
    if (!take.info.annotations.empty()) to_discover[take.program] = false;
  }
  std::erase_if(corpus.takes, [&](const Take& take) {
    if (to_discover[take.program] || !take.info.annotations.empty()) return false;
    corpus.warnings.push_back(take.run->name +
                              ": left out, since only the program's other runs have annotations");
    return true;
  });
  return to_discover;
}

Monitor learn_scorer(Corpus& corpus, const std::vector<bool>& to_discover,
                     const MonitorOptions& options) {
  const bool wants_spectra =
      options.paper_spectrum || (!options.network.empty() && options.network != "levels");
  if (corpus.has_rows() && wants_spectra)
    throw Error("counts have no spectrum to give a network",
                "leave out --network and --paper-spectrum");
  const bool is_in_levels = !wants_spectra && corpus.takes[0].slow_share > 0.5;
  if (corpus.has_rows() || options.network == "levels" || (is_in_levels && to_discover[0]))
    return learn_profiles(corpus, to_discover, options);

  if (std::optional<Monitor> monitor = learn_spectra(corpus, to_discover, is_in_levels, options))
    return *monitor;
  if (wants_spectra || corpus.takes[0].info.is_complex) {
    throw Error(
        fmt::format("{}: too few states show a spectral line that comes and goes",
                    corpus.takes[0].run->name),
        "look at the spectrum with: telltale inspect FILE --report FILE.html; if the states "
        "differ in level only, give --network levels");
  }
  for (Take& take : corpus.takes) {
    if (to_discover[take.program]) take.info.annotations.clear();
  }
  return learn_profiles(corpus, to_discover, options);
}

}  // namespace

TrainedMonitor train_monitor(const std::vector<MonitoredRun>& runs, const MonitorOptions& options) {
  Corpus corpus = survey_runs(runs);
  const std::vector<bool> to_discover = choose_discovery(corpus, options.discover);
  Monitor monitor = learn_scorer(corpus, to_discover, options);
  calibrate_patience(corpus, monitor);
  for (const Take& take : corpus.takes) {
    monitor.from_simulation |= take.info.simulated;
    if (!take.frames.empty() &&
        take.frames.back().end_s < 0.9 * take.duration_s - 2 * monitor.frame_s) {
      corpus.warnings.push_back(fmt::format("{}: only its first {:.3g} s fit in the memory",
                                            take.run->name, take.frames.back().end_s));
    }
  }
  monitor.states_were_discovered = std::ranges::count(to_discover, true) > 0;
  monitor.runs = corpus.takes.size();
  monitor.seed = options.seed;
  return {std::move(monitor), std::move(corpus.warnings)};
}

}  // namespace telltale
