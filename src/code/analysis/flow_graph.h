#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "code/analysis/disassembler.h"

namespace telltale::code {

/// The instructions that control can reach from some addresses, without entering calls.
///
/// A sampled address is certain to start an instruction, and so is whatever it leads to. Following
/// the flow from there never decodes data or the middle of an instruction, and it finds every loop
/// round the address without knowing where the function starts.
class FlowGraph {
 public:
  /// Nodes are numbered in order of address.
  using Node = uint16_t;
  /// In steps, for each node.
  using Distances = std::vector<uint16_t>;
  static constexpr Node kNoNode = UINT16_MAX;
  static constexpr uint16_t kUnreachable = UINT16_MAX / 2;

  /// Explores breadth first from each seed in turn, until it holds `limit` instructions. Then it
  /// adds `run_up`, the code just before the first seed, as far as that fits in.
  FlowGraph(Disassembler& disassembler, const Excerpt& code, std::initializer_list<uint64_t> seeds,
            size_t limit, std::span<const Instruction> run_up = {});

  Node size() const { return static_cast<Node>(instructions_.size()); }
  const Instruction& operator[](Node node) const { return instructions_[node]; }
  const std::vector<Instruction>& instructions() const { return instructions_; }
  Node find(uint64_t address) const;
  /// Whether the limit left anything out.
  bool truncated() const { return truncated_; }
  /// Whether a node is so far from what was left out that the graph serves for it as a seed, too.
  bool is_inner(Node node) const;
  /// Whether a node is a jump out of the excerpt or through a pointer: a tail call.
  bool leaves(Node node) const;

  std::vector<Node> predecessors(Node node) const;
  /// A node's distance from itself is the length of the shortest loop through it.
  Distances distances_from(Node node) const;
  Distances distances_to(Node node) const;

 private:
  /// Edge `2 * n` falls through from node `n`, and edge `2 * n + 1` is its branch.
  using Edge = uint16_t;
  static constexpr Edge kNoEdge = UINT16_MAX;

  void link();
  template <typename Visit>
  void each_predecessor(Node node, Visit visit) const;

  Range range_;
  bool truncated_ = false;
  std::vector<uint64_t> found_first_;  ///< If truncated, the addresses of the inner half.
  std::vector<Instruction> instructions_;
  std::vector<Node> heads_;           ///< By edge: where it leads.
  std::vector<Edge> first_incoming_;  ///< By node.
  std::vector<Edge> next_incoming_;   ///< By edge: the next one with the same head.
};

}  // namespace telltale::code
