#include "explain/places.h"

#include <algorithm>
#include <map>

namespace telltale {
namespace {

constexpr size_t kMostStretches = 32;
constexpr size_t kFeaturesConsulted = 10;
/// Spread and step size need a few steps.
constexpr size_t kFewestStretchSteps = 3;

/// A frame with steps, though the model's own may have only one.
Frame stepped_frame(const FeaturePlan& plan, const Recording& recording) {
  Grid grid = plan.grid;
  if (grid.kind == Grid::Kind::kWhole && recording.row_count() > 0) {
    grid = {Grid::Kind::kRows};
  } else if (grid.kind == Grid::Kind::kWhole && recording.duration_s() > 0) {
    grid = {Grid::Kind::kTime, recording.duration_s() / kMostStretches};
  }
  return Framer(plan.graph.inputs(), grid).frame(recording);
}

std::vector<Window> stretches_of(const Frame& frame, size_t fewest_steps) {
  const size_t count = std::clamp<size_t>(frame.steps / fewest_steps, 1, kMostStretches);
  std::vector<Window> stretches;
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

std::vector<Place> telling_stretches(const Model& model, const Recording& recording,
                                     const Attribution& attribution) {
  const std::vector<uint32_t> features = attribution.strongest(true, kFeaturesConsulted);
  const FeaturePlan plan{model.plan.grid, {}, model.plan.graph.keep(features)};
  const Frame frame = stepped_frame(plan, recording);
  const std::vector<Window> stretches =
      stretches_of(frame, plan.grid.kind == Grid::Kind::kWhole ? 1 : kFewestStretchSteps);
  const std::vector<double> ratings =
      rate_stretches(model, attribution, features, Extractor(plan).features(frame, stretches));

  const double bar = std::ranges::max(ratings) / 2;
  std::vector<std::pair<double, Window>> spans;
  for (size_t i = 0; i < stretches.size(); ++i) {
    if (ratings[i] < bar) continue;
    if (i == 0 || ratings[i - 1] < bar) spans.emplace_back(0, stretches[i]);
    spans.back().first += ratings[i];
    spans.back().second.end = stretches[i].end;
  }
  std::ranges::stable_sort(spans, std::greater(), [](const auto& span) { return span.first; });
  std::vector<Place> places;
  places.reserve(spans.size());
  for (const auto& [rating, steps] : spans) places.push_back(place_of(frame, steps));
  return places;
}

template <typename Votes>
const auto& winner(const Votes& votes) {
  return *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
}

/// Names the thread with the most samples in the place, and its busiest function; one of its own
/// if it has any, since a kernel function says little of whose work it did.
void add_code(const SampleLog& log, Place& place) {
  std::span<const Sample> samples = log.samples;
  if (!is_missing(place.start_s)) {
    samples = {std::ranges::lower_bound(samples, place.start_s, {}, &Sample::time_s),
               std::ranges::upper_bound(samples, place.end_s, {}, &Sample::time_s)};
  }
  if (samples.empty()) return;
  std::map<uint32_t, size_t> threads;
  for (const Sample& sample : samples) ++threads[sample.thread];
  const uint32_t thread = winner(threads).first;
  if (thread != kNoIndex) place.thread = log.threads[thread];

  std::map<std::pair<std::string_view, std::string_view>, size_t> functions;
  std::pair<bool, size_t> most{};
  for (const Sample& sample : samples) {
    const Site* site = log.site_of(sample);
    if (sample.thread != thread || site == nullptr) continue;
    const std::pair standing{!site->in_kernel, ++functions[{site->module, site->symbol}]};
    if (standing <= most) continue;
    most = standing;
    place.site = *site;
  }
}

}  // namespace

Place place_of(const Frame& frame, Window steps) {
  if (!frame.edges_s.empty()) {
    const double last_s = frame.edges_s.front() + frame.duration_s;
    return {frame.edges_s[steps.begin], std::min(frame.edges_s[steps.end], last_s)};
  }
  if (frame.row_edges.empty()) return {};
  return {.rows = Window{frame.row_edges[steps.begin], frame.row_edges[steps.end]}};
}

std::vector<Place> find_places(const Model& model, const Recording& recording,
                               const Judgement& judgement, const Attribution& attribution) {
  std::vector<Place> places;
  if (!model.plan.windowing.whole_run()) {
    for (const Episode& incident : judgement.incidents) {
      places.push_back(place_of(judgement.frame, {judgement.windows[incident.first].begin,
                                                  judgement.windows[incident.last].end}));
    }
  } else if (recording.row_count() != 1 || !recording.end_s().empty()) {
    places = telling_stretches(model, recording, attribution);
  }
  for (Place& place : places) add_code(recording.log(), place);
  return places;
}

}  // namespace telltale
