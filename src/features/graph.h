#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "features/operations.h"

namespace telltale {

/// How a channel is read.
enum class View : uint8_t {
  kCount,        ///< Its events.
  kUserCount,    ///< Those of them in user mode.
  kSampleCount,  ///< How often it was sampled. Depends on the sample rate: use only in a share.
  kLevel,        ///< Its mean reading.
  // Those of a trace's signal: see features/signal_views.h.
  kSmallValue,
  kStep,
  kRecurrence,
  kMotif,  ///< 1 in the cycles of one of the input's motifs: see features/motifs.h.
};

constexpr bool is_signal_view(View view) { return view >= View::kSmallValue; }

struct Input {
  std::string channel;
  View view = View::kCount;
  std::vector<uint64_t> motifs;  ///< For `kMotif`, in ascending order.

  auto operator<=>(const Input&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

using NodeId = uint32_t;

struct Node {
  Op op = Op::kInput;
  std::vector<NodeId> arguments;
  uint32_t input = 0;  ///< For `kInput`.
  double from = 0;     ///< The share, for `kQuantile`; with `to`, the part of the run for a phase.
  double to = 0;

  auto operator<=>(const Node&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Expressions that turn channels into features. A node follows its arguments, and the same
/// expression is stored once.
class Graph {
 public:
  NodeId input(const Input& input);
  /// Throws if the arguments do not fit the operation.
  NodeId add(const Node& node);
  NodeId add(Op op, std::vector<NodeId> arguments, double from = 0, double to = 0) {
    return add(Node{op, std::move(arguments), 0, from, to});
  }
  /// Makes a scalar node the next feature.
  void output(NodeId node);

  const std::vector<Input>& inputs() const { return inputs_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<NodeId>& outputs() const { return outputs_; }

  bool is_series(NodeId node) const { return series_[node]; }
  /// What the node and everything below it can promise.
  Traits traits(NodeId node) const { return traits_[node]; }
  /// What every feature can promise.
  Traits traits() const;

  /// Only those features, in that order, and what they need.
  Graph keep(std::span<const uint32_t> features) const;

 private:
  std::vector<Input> inputs_;
  std::vector<Node> nodes_;
  std::vector<NodeId> outputs_;
  std::vector<bool> series_;
  std::vector<Traits> traits_;
  std::map<Input, uint32_t> input_ids_;
  std::map<Node, NodeId> node_ids_;
};

}  // namespace telltale
