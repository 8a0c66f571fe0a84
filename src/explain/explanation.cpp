#include "explain/explanation.h"

#include <algorithm>

#include "base/first_of.h"
#include "base/statistics.h"
#include "explain/places.h"
#include "explain/reasons.h"
#include "features/reductions.h"
#include "features/wording.h"

namespace telltale {
namespace {

constexpr size_t kMostSignals = 64;
constexpr size_t kFeaturesRecomputed = 8;

struct Signals {
  std::vector<std::string> names;
  std::vector<SignalFeatures> features;
};

/// The signals behind the features that contribute most, either way.
Signals signals_to_rank(const Graph& graph, const Frame& frame, const Attribution& attribution) {
  std::map<std::string, std::pair<double, SignalFeatures>> by_name;
  for (uint32_t feature = 0; feature < graph.outputs().size(); ++feature) {
    if (reads_motifs(graph, feature)) {
      for (size_t input = 0; input < graph.inputs().size(); ++input) {
        if (graph.inputs()[input].view != View::kMotif) continue;
        auto& [size, features] = by_name[graph.inputs()[input].channel];
        features.shared.push_back(feature);
        features.marks = frame.input(input);
        if (std::ranges::count(features.marks, 1) > 0)
          size += std::abs(attribution.contribution(feature));
      }
      continue;
    }
    for (const std::string& name : feature_channels(graph, feature)) {
      by_name[name].first += std::abs(attribution.contribution(feature));
      by_name[name].second.own.push_back(feature);
    }
  }
  Signals signals;
  for (const auto& entry : by_name) signals.names.push_back(entry.first);
  std::ranges::stable_sort(signals.names, {},
                           [&](const std::string& name) { return -by_name[name].first; });
  signals.names.resize(std::min(kMostSignals, signals.names.size()));
  for (const std::string& name : signals.names) signals.features.push_back(by_name[name].second);
  return signals;
}

std::vector<float> departures_of(const std::string& name, const Graph& graph, const Frame& frame) {
  std::vector<float> departures(frame.steps, NAN);
  std::vector<double> values(frame.steps);
  for (size_t input = 0; input < graph.inputs().size(); ++input) {
    if (graph.inputs()[input].channel != name) continue;
    std::ranges::transform(frame.input(input), values.begin(), signed_log);
    const double mean = mean_of(values);
    const double spread = std::fmax(1e-9, spread_of(values));
    for (size_t step = 0; step < frame.steps; ++step) {
      departures[step] =
          std::fmax(departures[step], static_cast<float>(std::abs(values[step] - mean) / spread));
    }
  }
  return departures;
}

/// A trace's reasons follow the ranking of its signals. They still add up to the log-odds.
void rank_reasons(const Attribution& attribution, const std::vector<WeightedSignal>& signals,
                  size_t most, Why& why) {
  for (const Reason& reason : why.reasons) why.rest += reason.contribution;
  why.reasons.clear();
  const std::vector<Reason> known = attribution.why(true, SIZE_MAX).reasons;
  for (const WeightedSignal& signal : first_of(signals, most)) {
    if (signal.weight <= 0) break;
    const auto found = std::ranges::find(known, signal.name, &Reason::feature);
    why.reasons.push_back(found != known.end() ? *found : Reason{signal.name});
    why.reasons.back().contribution = signal.weight;
    why.rest -= signal.weight;
  }
}

void locate(const ExplainOptions& options, Explanation& result) {
  result.spans = heavy_spans(result.step_weights);
  result.pattern = pattern_of(result.spans, result.frame.steps);
  HotCode code(result.recording, result.frame, result.step_weights, options.namer);
  result.functions = code.functions({0, result.frame.steps});
  result.stacks = code.stacks();
  if (!result.spans.empty())
    result.finding.where = places_of(result.recording, result.frame, result.spans, code);
}

void perturb(const Model& model, const Judgement& judgement, const ExplainOptions& options,
             Explanation& result) {
  const Graph& graph = model.plan.graph;
  const Attribution attribution(model, judgement);
  std::vector<uint32_t> strongest = attribution.strongest(true, kFeaturesRecomputed);
  if (strongest.empty()) strongest = {0};
  const std::unique_ptr<Masking> masking =
      masking_of(model, result.recording, judgement, std::move(strongest));

  Ranker ranker(*masking, options.seed, options.drop_outliers);
  result.step_weights = ranker.weigh_steps();
  const Signals signals = signals_to_rank(graph, masking->frame, attribution);
  const std::vector<double> weights = ranker.weigh_signals(signals.features, result.step_weights);
  if (std::ranges::max(result.step_weights) > 0)
    result.masking_test = ranker.test(result.step_weights);
  for (const Surrogate& surrogate : ranker.surrogates()) {
    if (is_missing(result.fit)) result.fit = surrogate.fit;
    result.perturbations += surrogate.perturbations;
    result.outliers += surrogate.outliers;
  }

  result.frame = std::move(masking->frame);
  result.timeline = std::move(masking->timeline);
  for (size_t i = 0; i < weights.size(); ++i) {
    result.signals.push_back(
        {signals.names[i], weights[i], departures_of(signals.names[i], graph, result.frame)});
  }
  std::ranges::stable_sort(result.signals, std::greater(), &WeightedSignal::weight);
  // The reasons of other forms are exact already.
  if (model.reads_signals() && model.plan.windowing.sequences &&
      result.finding.verdict == Verdict::kMalicious) {
    rank_reasons(attribution, result.signals, options.reasons, *result.finding.why);
  }
  locate(options, result);
}

}  // namespace

Explanation explain_fully(const Model& model, const Recording& recording,
                          const ExplainOptions& options) {
  const Judgement judgement = Judge(model)(recording);
  const Grounds grounds = grounds_of(model, recording, judgement);
  Explanation result{explain(model, recording, judgement, options.reasons), grounds.recording};
  if (judgement.verdict == Verdict::kUnknown) return result;
  perturb(grounds.model, grounds.judgement, options, result);
  if (!result.spans.empty()) grounds.move_to_run_time(result.finding.where);
  return result;
}

}  // namespace telltale
