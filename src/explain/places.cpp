#include "explain/places.h"

#include <algorithm>

#include "recording/trace.h"

namespace telltale {
namespace {

constexpr size_t kMostStretches = 32;
constexpr size_t kFeaturesConsulted = 10;
/// Spread and step size need a few steps.
constexpr size_t kFewestStretchSteps = 3;

std::vector<Window> stretches_of(const Frame& frame, size_t fewest_steps) {
  const size_t count = std::clamp<size_t>(frame.steps / fewest_steps, 1, kMostStretches);
  std::vector<Window> stretches;
  stretches.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    stretches.push_back({frame.steps * i / count, frame.steps * (i + 1) / count});
  }
  return stretches;
}

/// A feature's contribution is shared among the stretches that depart from the typical value in
/// the same direction as the run, by how far they do.
std::vector<double> rate_stretches(const Model& model, const Attribution& attribution,
                                   const std::vector<uint32_t>& features, const Matrix& values) {
  std::vector<double> ratings(values.rows());
  std::vector<double> departures(values.rows());
  for (size_t i = 0; i < features.size(); ++i) {
    const double typical = model.typical[features[i]];
    const double direction = attribution.value(features[i]) - typical;
    for (size_t row = 0; row < values.rows(); ++row) {
      departures[row] = std::fmax(0, (values.row(row)[i] - typical) * direction);
    }
    const double furthest = std::ranges::max(departures);
    const double weight = std::max(0.0, attribution.contribution(features[i]));
    for (size_t row = 0; furthest > 0 && row < values.rows(); ++row) {
      ratings[row] += weight * departures[row] / furthest;
    }
  }
  return ratings;
}

std::vector<WeightedSpan> telling_stretches(const Model& model, const Recording& recording,
                                            const Attribution& attribution, Frame& frame) {
  const std::vector<uint32_t> features = attribution.strongest(true, kFeaturesConsulted);
  const FeaturePlan plan{model.plan.grid, {}, model.plan.graph.keep(features)};
  frame = stepped_frame(plan, recording);
  const std::vector<Window> stretches =
      stretches_of(frame, plan.grid.kind == Grid::Kind::kWhole ? 1 : kFewestStretchSteps);
  const std::vector<double> ratings = rate_stretches(
      model, attribution, features, Extractor(plan).features(frame, stretches).vectors());

  const double bar = std::ranges::max(ratings) / 2;
  std::vector<WeightedSpan> spans;
  for (size_t i = 0; i < stretches.size(); ++i) {
    if (ratings[i] < bar) continue;
    if (i == 0 || ratings[i - 1] < bar) spans.push_back({stretches[i]});
    spans.back().weight += ratings[i];
    spans.back().steps.end = stretches[i].end;
  }
  std::ranges::stable_sort(spans, std::greater(), &WeightedSpan::weight);
  return spans;
}

}  // namespace

Frame stepped_frame(const FeaturePlan& plan, const Recording& recording) {
  Grid grid = plan.grid;
  if (grid.kind == Grid::Kind::kWhole && recording.row_count() > 0) {
    grid = {Grid::Kind::kRows};
  } else if (grid.kind == Grid::Kind::kWhole && recording.duration_s() > 0) {
    grid = {Grid::Kind::kTime, recording.duration_s() / kMostStretches};
  }
  return Framer(plan.graph.inputs(), grid).frame(recording);
}

Place place_of(const Frame& frame, Window steps) {
  if (!frame.edges_s.empty()) {
    const double last_s = frame.edges_s.front() + frame.duration_s;
    return {frame.edges_s[steps.begin], std::min(frame.edges_s[steps.end], last_s)};
  }
  if (frame.row_edges.empty()) return {};
  return {.rows = Window{frame.row_edges[steps.begin], frame.row_edges[steps.end]}};
}

Place place_in(const Recording& recording, const Frame& frame, Window steps) {
  const Trace* trace = recording.trace();
  if (trace == nullptr || frame.row_edges.empty()) return place_of(frame, steps);
  const Window rows{frame.row_edges[steps.begin], frame.row_edges[steps.end]};
  const auto cycle = [&](size_t row) {
    row += recording.first_row();
    return trace->has_times() ? row : static_cast<size_t>(std::max(0.0, trace->stamps.at(row)));
  };
  return {.start_s = recording.time_at_s(rows.begin),
          .end_s = recording.time_at_s(rows.end),
          .cycles = Window{cycle(rows.begin), cycle(rows.end - 1) + 1}};
}

std::vector<Place> places_of(const Recording& recording, const Frame& frame,
                             std::span<const WeightedSpan> spans, HotCode& code) {
  std::vector<Place> places;
  for (const auto& [steps, weight, centre] : spans) {
    Place& place = places.emplace_back(place_in(recording, frame, steps));
    place.weight = weight;
    std::vector<HotFunction> functions = code.functions(steps);
    place.thread = functions.empty() ? code.busiest_thread(steps) : std::move(functions[0].thread);
    if (!functions.empty()) place.site = std::move(functions[0].site);
  }
  return places;
}

std::vector<Place> find_places(const Model& model, const Recording& recording,
                               const Judgement& judgement, const Attribution& attribution) {
  const bool whole_run = model.plan.windowing.whole_run();
  if (whole_run && recording.row_count() == 1 && recording.end_s().empty()) return {};
  std::vector<WeightedSpan> spans;
  std::vector<double> weights = whole_run ? attribution.by_step() : std::vector<double>();
  Frame own_frame;
  if (!whole_run) {
    for (const Episode& incident : judgement.incidents)
      spans.push_back({judgement.steps_of(incident)});
  } else if (!weights.empty()) {
    spans = heavy_spans(weights);
    if (spans.empty()) spans = {{{0, weights.size()}}};
  } else {
    spans = telling_stretches(model, recording, attribution, own_frame);
  }
  const Frame& frame = own_frame.steps > 0 ? own_frame : judgement.frame;
  weights.resize(frame.steps, 1);
  for (WeightedSpan& span : spans) span.weight = kMissing;  // Only their order means something.
  HotCode code(recording, frame, weights);
  return places_of(recording, frame, spans, code);
}

}  // namespace telltale
