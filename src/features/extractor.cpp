#include "features/extractor.h"

#include <algorithm>
#include <limits>

#include "base/statistics.h"
#include "features/reductions.h"

namespace telltale {
namespace {

constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

/// Series are computed this many steps at a time, so a long run needs no more memory.
constexpr size_t kBlockSteps = 2048;

/// Scorers keep the infinities for their own use, and differences must not overflow.
float to_feature(double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); }

/// A signal that rests has a spread of zero but for rounding, which is nothing to split a tree on.
void drop_rounding_noise(std::span<float> features) {
  constexpr float kNoise = 1e-9F;
  for (float& value : features) value = std::abs(value) < kNoise ? 0 : value;
}

}  // namespace

Window Extractor::phase_of(const Node& node, size_t run_steps, Window window) {
  const auto edge = [&](double share) {
    return static_cast<size_t>(std::lround(share * run_steps));
  };
  const size_t begin = std::min(edge(node.from), run_steps - 1);
  const size_t end = std::max(edge(node.to), begin + 1);
  return {std::clamp(begin, window.begin, window.end), std::clamp(end, window.begin, window.end)};
}

Extractor::Extractor(const FeaturePlan& plan) : plan_(plan), values_(plan.graph.nodes().size()) {
  for (NodeId id = 0; id < values_.size(); ++id) {
    (plan.graph.is_series(id) ? series_nodes_ : scalar_nodes_).push_back(id);
  }
}

Features Extractor::features(const Frame& frame, std::span<const Window> windows) {
  if (!plan_.windowing.sequences) return vectors(frame, windows);
  return {vectors(frame, Windowing{1, 1}.windows(frame.steps)), {windows.begin(), windows.end()}};
}

size_t Extractor::steps_in_total(const Frame& frame) const {
  if (plan_.windowing.sequences) return 1;
  return plan_.windowing.whole_run() ? frame.steps : plan_.windowing.steps;
}

Matrix Extractor::vectors(const Frame& frame, std::span<const Window> windows) {
  const std::vector<NodeId>& outputs = plan_.graph.outputs();
  Matrix matrix(outputs.size(), windows.size());
  if (is_step_by_step(frame, windows)) {
    compute_step_by_step(frame, matrix);
    return matrix;
  }
  block_ = {};
  for (size_t row = 0; row < windows.size(); ++row) {
    const Window window = windows[row];
    if (row == 0 || window.begin < block_.begin || window.end > block_.end) {
      compute_series(frame, {window.begin, std::min(frame.steps, window.end + kBlockSteps)});
    }
    compute_scalars(frame, window);
    std::ranges::transform(outputs, matrix.row(row).begin(),
                           [&](NodeId id) { return to_feature(*values_[id]); });
    if (frame.of_cycles) drop_rounding_noise(matrix.row(row));
  }
  return matrix;
}

bool Extractor::is_step_by_step(const Frame& frame, std::span<const Window> windows) const {
  const auto keeps_one_step = [&](NodeId id) {
    const Op op = plan_.graph.nodes()[id].op;
    return operation(op).signature == Signature::kElementwise || op == Op::kMean ||
           (op == Op::kTotal && steps_in_total(frame) == 1);
  };
  size_t step = 0;
  const auto is_next = [&](Window window) { return window.begin == step && window.end == ++step; };
  return frame.steps > 1 && windows.size() == frame.steps &&
         std::ranges::all_of(scalar_nodes_, keeps_one_step) &&
         std::ranges::all_of(windows, is_next);
}

void Extractor::compute_step_by_step(const Frame& frame, Matrix& matrix) {
  // Few enough for all the nodes' values to stay in the cache. Odd, so that they share no set.
  constexpr size_t kSteps = 127;
  const std::vector<NodeId>& outputs = plan_.graph.outputs();
  std::vector<double> scalars(scalar_nodes_.size() * kSteps);
  for (size_t begin = 0; begin < frame.steps; begin += kSteps) {
    compute_series(frame, {begin, std::min(frame.steps, begin + kSteps)});
    double* next = scalars.data();
    for (const NodeId id : scalar_nodes_) {
      const Node& node = plan_.graph.nodes()[id];
      if (operation(node.op).signature == Signature::kElementwise) {
        values_[id] = std::exchange(next, next + kSteps);
        apply_elementwise(id, block_.size());
      } else {
        values_[id] = values_[node.arguments[0]];
      }
    }
    for (size_t i = 0; i < block_.size(); ++i) {
      std::ranges::transform(outputs, matrix.row(begin + i).begin(),
                             [&](NodeId id) { return to_feature(values_[id][i]); });
    }
  }
}

std::span<const double> Extractor::series(NodeId id, Window window) const {
  return {values_[id] + (window.begin - block_.begin), window.size()};
}

void Extractor::compute_series(const Frame& frame, Window block) {
  block_ = block;
  buffer_.resize(scalar_nodes_.size() + series_nodes_.size() * block.size());
  double* next = buffer_.data();
  for (const NodeId id : scalar_nodes_) values_[id] = next++;

  for (const NodeId id : series_nodes_) {
    double* out = values_[id] = std::exchange(next, next + block.size());
    const Node& node = plan_.graph.nodes()[id];
    if (node.op == Op::kInput) {
      std::ranges::copy(frame.input(node.input).subspan(block.begin, block.size()), out);
    } else if (node.op == Op::kRate) {
      const double* counts = values_[node.arguments[0]];
      for (size_t i = 0, step = block.begin; step < block.end; ++i, ++step) {
        const double span_s =
            frame.edges_s.empty() ? kMissing : frame.edges_s[step + 1] - frame.edges_s[step];
        out[i] = span_s > 0 ? counts[i] / span_s : kMissing;
      }
    } else {
      apply_elementwise(id, block.size());
    }
  }
}

void Extractor::compute_scalars(const Frame& frame, Window window) {
  sorted_node_ = kNoNode;
  for (const NodeId id : scalar_nodes_) {
    const Node& node = plan_.graph.nodes()[id];
    if (operation(node.op).signature == Signature::kElementwise) {
      apply_elementwise(id, 1);
    } else {
      *values_[id] = node.op == Op::kDuration ? frame.duration_s : reduce(node, frame, window);
    }
  }
}

void Extractor::apply_elementwise(NodeId id, size_t count) {
  const Node& node = plan_.graph.nodes()[id];
  const double* a = values_[node.arguments.front()];
  const double* b = values_[node.arguments.back()];
  double* out = values_[id];
  const auto each = [&](auto formula) {
    for (size_t i = 0; i < count; ++i) out[i] = formula(i);
  };
  switch (node.op) {
    case Op::kLog:  // Signals mostly rest.
      return each([&](size_t i) {
        if (a[i] == 0) return a[i];
        return i > 0 && a[i] == a[i - 1] ? out[i - 1] : signed_log(a[i]);
      });
    case Op::kRatio:
      return each([&](size_t i) { return b[i] == 0 ? kMissing : a[i] / b[i]; });
    case Op::kLogRatio:  // One is added to both, so that a count of zero has a logarithm.
      return each([&](size_t i) {
        return b[i] == 0 && a[i] == 0 ? kMissing : std::log((1 + a[i]) / (1 + b[i]));
      });
    default:  // The sum, of the terms that were counted.
      return each([&](size_t i) {
        double sum = kMissing;
        for (const NodeId argument : node.arguments) {
          const double term = values_[argument][i];
          if (!is_missing(term)) sum = is_missing(sum) ? term : sum + term;
        }
        return sum;
      });
  }
}

double Extractor::reduce(const Node& node, const Frame& frame, Window window) {
  const NodeId argument = node.arguments[0];
  const std::span<const double> values =
      series(argument, is_of_phase(node.op) ? phase_of(node, frame.steps, window) : window);
  switch (node.op) {
    case Op::kTotal:
      return total_of(values, steps_in_total(frame));
    case Op::kSpread:
    case Op::kPhaseSpread:
      return spread_of(values);
    case Op::kMeanStep:
      return mean_step_of(values);
    case Op::kTrend:
      return trend_of(values);
    case Op::kQuantile:
      if (node.from == 0) return lowest_of(values);
      if (node.from == 1) return highest_of(values);
      if (std::exchange(sorted_node_, argument) != argument) {
        sorted_.clear();
        std::ranges::remove_copy_if(values, std::back_inserter(sorted_), is_missing);
        std::ranges::sort(sorted_);
      }
      return quantile_of_sorted(sorted_, node.from);
    default:
      return mean_of(values);
  }
}

}  // namespace telltale
