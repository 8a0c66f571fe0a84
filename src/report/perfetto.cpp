#include "explain/places.h"
#include "report/explanation.h"
#include "report/finding.h"

namespace telltale {
namespace {

constexpr int kProcess = 1;
constexpr int kTrack = 1;

class TraceEvents {
 public:
  explicit TraceEvents(const Explanation& explanation) : explanation_(explanation) {
    name("process_name", explanation.finding.run);
    name("thread_name", "telling spans");
  }

  void add_span(const WeightedSpan& span, const Place& place) {
    // A live span is finer than its steps. That of a paired trace counts in another time.
    const bool is_finer = explanation_.recording.columns().rows_are_sample_groups;
    const double start_us = is_finer ? 1e6 * place.start_s : edge_us(span.steps.begin);
    const double end_us = is_finer ? 1e6 * place.end_s : edge_us(span.steps.end);
    Json& event =
        add("X", place.site ? function_name(*place.site) : "suspicious", place_json(place));
    event.update({{"ts", start_us}, {"dur", end_us - start_us}});
  }

  void add_counter(const std::string& title, std::span<const double> values) {
    for (size_t step = 0; step < values.size(); ++step) {
      if (is_missing(values[step]) || (step > 0 && values[step] == values[step - 1])) continue;
      add("C", title, {{"value", values[step]}})["ts"] = edge_us(step);
    }
  }

  std::string text() const {
    return json_line({{"displayTimeUnit", "ns"}, {"traceEvents", events_}});
  }

 private:
  Json& add(const char* phase, const std::string& title, Json arguments) {
    events_.push_back({{"ph", phase},
                       {"name", title},
                       {"pid", kProcess},
                       {"tid", kTrack},
                       {"args", std::move(arguments)}});
    return events_.back();
  }
  void name(const char* what, const std::string& title) { add("M", what, {{"name", title}}); }

  double edge_us(size_t edge) const {
    const Frame& frame = explanation_.frame;
    const size_t step = std::min(edge, frame.steps - 1);
    const Place place = place_in(explanation_.recording, frame, {step, step + 1});
    const double seconds = edge == step ? place.start_s : place.end_s;
    return is_missing(seconds) ? static_cast<double>(edge) : 1e6 * seconds;
  }

  const Explanation& explanation_;
  Json events_ = Json::array();
};

}  // namespace

std::string perfetto_trace(const Explanation& explanation) {
  TraceEvents events(explanation);
  for (size_t i = 0; i < explanation.spans.size(); ++i)
    events.add_span(explanation.spans[i], explanation.finding.where[i]);
  events.add_counter("log-odds", explanation.timeline);
  events.add_counter("weight", explanation.step_weights);
  return events.text();
}

}  // namespace telltale
