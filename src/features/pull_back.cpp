// The chain rule, backwards through a feature graph.
#include <algorithm>

#include "features/extractor.h"
#include "features/reductions.h"

namespace telltale {
namespace {

double count_of(std::span<const double> series) {
  return static_cast<double>(series.size() - std::ranges::count_if(series, is_missing));
}

void share_evenly(double slope, std::span<const double> series, std::span<double> slopes) {
  const double each = slope / count_of(series);
  for (size_t i = 0; i < series.size(); ++i) slopes[i] += is_missing(series[i]) ? 0 : each;
}

/// Of the summaries that weigh steps unequally. `result` is the summary's value.
void share_by_shape(Op op, double slope, double result, std::span<const double> series,
                    std::span<double> slopes) {
  if (op == Op::kQuantile) {
    const auto distance = [&](double x) { return is_missing(x) ? HUGE_VAL : std::abs(x - result); };
    slopes[std::ranges::min_element(series, {}, distance) - series.begin()] += slope;
  } else if ((op == Op::kSpread || op == Op::kPhaseSpread) && result > 0) {
    const double mean = mean_of(series);
    const double scale = slope / (count_of(series) * result);
    for (size_t i = 0; i < series.size(); ++i)
      slopes[i] += is_missing(series[i]) ? 0 : scale * (series[i] - mean);
  } else if (op == Op::kMeanStep) {
    const double each = slope / (count_of(series) - 1);
    for (size_t i = 1; i < series.size(); ++i) {
      const double pull = each * ((series[i] > series[i - 1]) - (series[i] < series[i - 1]));
      slopes[i] += pull;
      slopes[i - 1] -= pull;
    }
  } else if (op == Op::kTrend) {
    const size_t half = series.size() / 2;
    share_evenly(-slope, series.first(half), slopes);
    share_evenly(slope, series.last(half), slopes.subspan(series.size() - half));
  }
}

/// The derivative of an elementwise operation by one of its arguments.
double derivative(Op op, size_t argument, double a, double b) {
  switch (op) {
    case Op::kLog:
      return 1 / (1 + std::abs(a));
    case Op::kRatio:
      return argument == 0 ? 1 / b : -a / (b * b);
    case Op::kLogRatio:
      return argument == 0 ? 1 / (1 + a) : -1 / (1 + b);
    default:
      return op == Op::kSum;
  }
}

}  // namespace

void Extractor::pull_back_elementwise(NodeId id, Slopes& slopes) const {
  const Node& node = plan_.graph.nodes()[id];
  const double* a = values_[node.arguments.front()];
  const double* b = values_[node.arguments.back()];
  for (size_t i = 0; i < slopes[id].size(); ++i) {
    if (slopes[id][i] == 0 || is_missing(values_[id][i])) continue;
    for (size_t k = 0; k < node.arguments.size(); ++k) {
      slopes[node.arguments[k]][i] += slopes[id][i] * derivative(node.op, k, a[i], b[i]);
    }
  }
}

void Extractor::pull_back_scalars(const Frame& frame, Window window, Slopes& slopes) const {
  for (auto id = scalar_nodes_.rbegin(); id != scalar_nodes_.rend(); ++id) {
    const Node& node = plan_.graph.nodes()[*id];
    const Signature signature = operation(node.op).signature;
    if (signature == Signature::kElementwise) pull_back_elementwise(*id, slopes);
    const double slope = std::exchange(slopes[*id][0], 0);
    if (signature != Signature::kSeriesToScalar || slope == 0 || is_missing(*values_[*id]))
      continue;

    const Window steps = is_of_phase(node.op) ? phase_of(node, frame.steps, window) : window;
    const std::span<const double> values = series(node.arguments[0], steps);
    const std::span<double> below = std::span(slopes[node.arguments[0]]).subspan(steps.begin);
    if (node.op == Op::kTotal || node.op == Op::kMean || node.op == Op::kPhase) {
      share_evenly(node.op == Op::kTotal ? slope * steps_in_total(frame) : slope, values, below);
    } else {
      share_by_shape(node.op, slope, *values_[*id], values, below);
    }
  }
}

std::vector<double> Extractor::pull_back(const Frame& frame, std::span<const Window> windows,
                                         const Matrix& feature_slopes) {
  const Graph& graph = plan_.graph;
  Slopes slopes(graph.nodes().size());
  for (NodeId id = 0; id < slopes.size(); ++id)
    slopes[id].resize(graph.is_series(id) ? frame.steps : 1);
  compute_series(frame, {0, frame.steps});
  for (size_t row = 0; row < feature_slopes.rows(); ++row) {
    const Window window = plan_.windowing.sequences ? Window{row, row + 1} : windows[row];
    compute_scalars(frame, window);
    for (size_t i = 0; i < graph.outputs().size(); ++i)
      slopes[graph.outputs()[i]][0] += feature_slopes.row(row)[i];
    pull_back_scalars(frame, window, slopes);
  }

  std::vector<double> by_input(frame.values.size());
  for (auto id = series_nodes_.rbegin(); id != series_nodes_.rend(); ++id) {
    const Node& node = graph.nodes()[*id];
    if (node.op == Op::kInput) {
      std::ranges::copy(slopes[*id], &by_input[node.input * frame.steps]);
    } else if (node.op == Op::kRate) {
      for (size_t step = 0; step < frame.steps; ++step) {
        if (is_missing(values_[*id][step])) continue;
        slopes[node.arguments[0]][step] +=
            slopes[*id][step] / (frame.edges_s[step + 1] - frame.edges_s[step]);
      }
    } else {
      pull_back_elementwise(*id, slopes);
    }
  }
  return by_input;
}

}  // namespace telltale
