#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "features/spectra/bands.h"
#include "learn/monitor/fit_network.h"
#include "learn/monitor/graphs.h"
#include "learn/monitor/loop_discovery.h"
#include "learn/monitor/planning.h"
#include "learn/monitor/scorers.h"
#include "learn/monitor/visits.h"

namespace telltale {
namespace {

using Labels = std::set<std::pair<size_t, std::string>>;

/// Labels whose spans are far briefer than the rest mark interrupts, not states.
Labels fleeting_labels(const Corpus& corpus) {
  constexpr double kFleeting = 1.0 / 20;
  Labels labels;
  for (size_t program = 0; program < corpus.programs.size(); ++program) {
    std::vector<double> longest(corpus.state_names[program].size());
    for (const Take& take : corpus.takes) {
      if (take.program != program) continue;
      for (const Visit& visit : take.visits)
        longest[visit.state] = std::max(longest[visit.state], visit.end_s - visit.begin_s);
    }
    for (size_t state = 0; state < longest.size(); ++state) {
      if (longest[state] < kFleeting * median(longest))
        labels.emplace(program, corpus.state_names[program][state]);
    }
  }
  return labels;
}

Labels silent_labels(const Corpus& corpus, const Signatures& signatures) {
  Labels labels;
  for (size_t program = 0; program < corpus.programs.size(); ++program) {
    for (size_t state = 0; state < corpus.state_names[program].size(); ++state) {
      if (signatures.of_program[program][state].is_silent())
        labels.emplace(program, corpus.state_names[program][state]);
    }
  }
  return labels;
}

/// Discovered states whose strongest lines are this close are one loop, seen through interference.
void merge_twins(Corpus& corpus, size_t program, const std::vector<StateSignature>& states,
                 const Bands& bands) {
  constexpr double kClose = 0.015;
  const std::vector<std::string>& names = corpus.state_names[program];
  const auto offset_of = [&](const StateSignature& state) {
    return bands.offset_of(static_cast<double>(state.strongest));
  };
  for (size_t state = states.size(); state-- > 0;) {
    const auto twin = std::ranges::find_if(states, [&](const StateSignature& other) {
      return !other.is_silent() &&
             std::abs(offset_of(states[state]) / offset_of(other) - 1) < kClose;
    });
    if (twin >= states.begin() + state) continue;
    for (Take& take : corpus.takes) {
      for (Annotation& span : take.info.annotations) {
        if (take.program == program && span.label == names[state])
          span.label = names[twin - states.begin()];
      }
    }
  }
}

/// Both sides of each band, and of its neighbours within a percent.
std::vector<float> widened(const std::vector<float>& values, const Bands& bands) {
  std::vector<float> wide(bands.count());
  for (size_t index = 0; index < values.size(); ++index) {
    const size_t band = bands.band_of(index);
    const double offset = bands.offset_of(static_cast<double>(band));
    const size_t reach = std::max<size_t>(1, std::lround(0.008 * offset / bands.width_of(band)));
    for (size_t i = band - std::min(band, reach); i < std::min(wide.size(), band + reach + 1); ++i)
      wide[i] = std::max(wide[i], values[index]);
  }
  return wide;
}

void describe_lines(const Signatures& signatures, const Background& background, Monitor& monitor) {
  constexpr double kClear = 30;
  constexpr double kDrowned = 6;
  constexpr double kLeastFade = 8;  // Four busy cores are that much noisier than one.
  const Bands bands(monitor.plan);
  double faintest = HUGE_VAL;
  for (size_t program = 0; program < monitor.programs.size(); ++program) {
    for (const StateSignature& state : signatures.of_program[program]) {
      monitor.programs[program].lines.push_back(widened(state.excess, bands));
      monitor.programs[program].loop_hz.push_back(
          bands.offset_of(static_cast<double>(state.strongest)) * monitor.plan.bin_hz());
      faintest = std::min(faintest, state.clarity);
    }
  }
  std::vector<float> ceiling(background.rare.size());
  for (size_t i = 0; i < ceiling.size(); ++i) {
    std::vector<double> levels;
    levels.reserve(background.levels.size());
    for (const std::vector<float>& level : background.levels) levels.push_back(level[i]);
    ceiling[i] = static_cast<float>(median(levels)) * background.rare[i];
    // One side alone, or a real signal's two equal ones, passes a level far more often.
    if (!signatures.have_both_sidebands || !monitor.plan.is_complex) ceiling[i] *= 2;
  }
  monitor.ceiling = widened(ceiling, bands);
  monitor.has_both_sidebands = signatures.have_both_sidebands;

  if (is_missing(monitor.plan.carrier_hz)) return;
  std::vector<double> carriers;
  carriers.reserve(background.levels.size());
  for (const std::vector<float>& level : background.levels)
    carriers.push_back(level[bands.upper(0)] * background.low[bands.upper(0)]);
  const double carrier = quantile(carriers, 0.1);
  monitor.usual_carrier = static_cast<float>(quantile(carriers, 0.75));
  monitor.clear_carrier = static_cast<float>(carrier * kClear / faintest);
  monitor.least_carrier = static_cast<float>(carrier / std::max(kLeastFade, faintest / kDrowned));
}

/// Throws if states showed no lines because the frames that were asked for do not fit into them.
void blame_long_frames(const Monitor& monitor, double briefest_s, const MonitorOptions& options) {
  // A real signal may yet be learnt by its levels, with the same --fft.
  const bool were_asked_for =
      options.paper_spectrum ||
      (monitor.plan.is_complex && (options.window || options.step || options.averages));
  if (!were_asked_for || 2 * monitor.span_s() < briefest_s) return;
  throw Error(fmt::format("at {:.10g} samples a second, a frame spans {:.3g} s: too long for a "
                          "state of {:.3g} s",
                          monitor.plan.sample_rate_hz, monitor.span_s(), briefest_s),
              options.paper_spectrum ? "leave out --paper-spectrum, which was made for 3.84M"
                                     : "leave out --fft, --fft-step and --averages");
}

}  // namespace

std::optional<Monitor> learn_spectra(Corpus& corpus, const std::vector<bool>& to_discover,
                                     bool needs_all, const MonitorOptions& options) {
  Monitor monitor{plan_carrier(corpus)};
  if (std::ranges::count(to_discover, true) > 0) discover_loops(corpus, monitor.plan, to_discover);
  read_visits(corpus);
  Labels ignored = fleeting_labels(corpus);
  const auto reread = [&] {
    read_visits(corpus, [&](size_t program, const std::string& label) {
      return ignored.contains({program, label});
    });
    return std::ranges::none_of(corpus.state_names,
                                [](const auto& names) { return names.empty(); });
  };
  if (!reread()) return std::nullopt;

  monitor.plan = plan_spectra(corpus, monitor.plan, options);
  monitor.frame_s = monitor.plan.hop_s();
  // A tapered window hardly sees its ends.
  const double span_s = 0.8 * monitor.span_s();
  cut_frames(corpus, monitor.plan);
  label_frames(corpus, span_s);
  const Background background(corpus, monitor.plan);
  const Signatures first_look(corpus, monitor.plan, background);
  const Labels silent = silent_labels(corpus, first_look);
  for (size_t program = 0; program < to_discover.size(); ++program) {
    if (to_discover[program])
      merge_twins(corpus, program, first_look.of_program[program], Bands(monitor.plan));
  }
  size_t states = 0;
  for (const auto& names : corpus.state_names) states += names.size();
  ignored.insert(silent.begin(), silent.end());
  const double briefest_s = corpus.shortest_visit_s();
  if (silent.size() > (needs_all ? 0 : states / 2) || !reread()) {
    blame_long_frames(monitor, briefest_s, options);
    return std::nullopt;
  }
  for (const auto& [program, label] : silent) {
    if (to_discover[program] || equal_ignoring_case(label, "idle")) continue;
    corpus.warnings.push_back(fmt::format(
        "{}: state '{}' shows no line, or is briefer than a frame, so it counts as idle time",
        corpus.programs[program], label));
  }

  label_frames(corpus, span_s);
  const Signatures signatures(corpus, monitor.plan, background);
  for (size_t program = 0; program < corpus.programs.size(); ++program)
    monitor.programs.push_back({graph_of(corpus, program, monitor.frame_s)});
  describe_lines(signatures, background, monitor);
  fit_networks(signatures, background, options, monitor);
  return monitor;
}

}  // namespace telltale
