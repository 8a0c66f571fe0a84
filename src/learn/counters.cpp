#include "learn/counters.h"

#include <algorithm>
#include <array>

#include "base/names.h"
#include "learn/candidates.h"
#include "learn/forward_selection.h"
#include "learn/windows.h"
#include "recording/event_names.h"

namespace telltale {
namespace {

/// Pearson's, between a channel's samples and their class, in one pass.
class Correlation {
 public:
  void add(double value, bool malicious) {
    if (is_missing(value)) return;
    const double step = value - mean_;
    mean_ += step / ++count_;
    squares_ += step * (value - mean_);
    malicious_ += malicious;
    products_ += step * (malicious - malicious_ / count_);
  }

  double strength() const {
    const double scale = std::sqrt(squares_ * malicious_ * (1 - malicious_ / count_));
    return scale > 0 ? std::abs(products_) / scale : 0;
  }

 private:
  double count_ = 0;
  double malicious_ = 0;
  double mean_ = 0;
  double squares_ = 0;
  double products_ = 0;
};

bool is_software_or_cycles(std::string_view event) {
  const auto has = [&](std::string_view part) { return event.find(part) != event.npos; };
  return is_clock_event(event) || has("cycles") || has("-faults") || has("context-switches") ||
         has("cpu-migrations");
}

/// Equation 1 of Patel, Sasan and Homayoun. They drop software and cycle events first; here those
/// come last, so that any budget can be filled.
std::vector<std::string> rank_by_correlation(const Dataset& dataset, const TrainOptions& options,
                                             size_t most) {
  const std::vector<std::string> events = usable_events(dataset, options);
  std::vector<Input> inputs;
  inputs.reserve(events.size());
  for (const std::string& event : events) inputs.push_back({event, View::kCount});

  std::vector<Correlation> correlations(events.size());
  Framer framer(inputs, {Grid::Kind::kRows});
  for (const LabelledRun& run : dataset.runs) {
    const Frame frame = framer.frame(run.recording);
    for (size_t event = 0; event < events.size(); ++event) {
      for (size_t row = 0; row < frame.steps; ++row) {
        correlations[event].add(frame.input(event)[row], run.is_malicious_at(row));
      }
    }
  }

  std::vector<std::string> ranked = events;
  std::ranges::stable_sort(ranked, {}, [&](const std::string& event) {
    const auto index = std::ranges::find(events, event) - events.begin();
    return std::pair(is_software_or_cycles(event), -correlations[index].strength());
  });
  ranked.resize(std::min(most, ranked.size()));
  return ranked;
}

constexpr std::array kRankings{
    Ranking{"forward", "adds the event that tells most beside those already chosen",
            select_forward},
    Ranking{"correlation", "each event's own correlation with the label, cycles last",
            rank_by_correlation},
};

}  // namespace

std::span<const Ranking> rankings() { return kRankings; }

std::vector<std::string> usable_events(const Dataset& dataset, const TrainOptions& options) {
  std::vector<std::string> events = names_in(survey_events(dataset, options.events).channels);
  std::erase_if(events, [&](const std::string& event) {
    return starts_with_any(event, options.not_evidence);
  });
  return events;
}

std::vector<std::string> rank_events(const Dataset& dataset, const TrainOptions& options,
                                     size_t most) {
  if (options.benign_only) {
    throw Error("--counters ranks events by the labels, which --benign-only does not learn from",
                "name the events with --events");
  }
  const Ranking& ranking =
      options.ranking.empty() ? kRankings[0] : find_named(kRankings, options.ranking, "ranking");
  return ranking.rank(dataset, options, most);
}

}  // namespace telltale
