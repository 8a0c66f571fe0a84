// The scoring of `PackedTrees`, compiled once for each vector instruction set.
#include <algorithm>
#include <array>
#include <limits>

#include "models/packed_trees.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/packed_trees_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
using Node = PackedTrees::Node;
using HeapNode = PackedTrees::HeapNode;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr size_t kAtOnce = PackedTrees::kTreesAtOnce;
/// Rows that share a visit to a tree, so that it is fetched once for all of them.
constexpr size_t kBlockRows = 64;

template <class Tag>
HWY_INLINE void store_both(Tag tag, const float* values, float* low, float* high) {
  const auto x = hn::LoadU(tag, values);
  hn::StoreU(hn::IfThenElse(hn::IsNaN(x), hn::Set(tag, -kInfinity), x), tag, low);
  hn::StoreU(hn::IfThenElse(hn::IsNaN(x), hn::Set(tag, kInfinity), x), tag, high);
}

/// Copies `values` to `slots` twice over. The copies may be made in place.
HWY_INLINE void fill_slots(const float* values, size_t count, float* slots) {
  const size_t lanes = hn::Lanes(Floats());
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    store_both(Floats(), values + i, slots + i, slots + count + i);
  }
  for (; i < count; ++i) {
    store_both(hn::CappedTag<float, 1>(), values + i, slots + i, slots + count + i);
  }
  slots[2 * count] = -kInfinity;
}

HWY_INLINE float add_group(const PackedTrees& trees, size_t group, const float* slots, float sum) {
  // Few rows reach the depth of a deep tree, so now and then it pays to ask if all have arrived.
  constexpr uint32_t kLevelsBetweenChecks = 4;
  constexpr uint32_t kLevelsUnchecked = 12;
  std::array<const Node*, kAtOnce> at;
#pragma GCC unroll 16
  for (size_t i = 0; i < kAtOnce; ++i) at[i] = &trees.nodes[trees.roots[group * kAtOnce + i]];
  const uint32_t depth = trees.group_depths[group];
  for (uint32_t level = 0; level < depth; ++level) {
    if (level >= kLevelsUnchecked && level % kLevelsBetweenChecks == 0) {
      uint32_t jumps = 0;
#pragma GCC unroll 16
      for (const Node* node : at) jumps |= node->jump;
      if (jumps == 0) break;
    }
#pragma GCC unroll 16
    for (const Node*& node : at) node += size_t{node->jump} + (slots[node->slot] > node->threshold);
  }
#pragma GCC unroll 16
  for (const Node* node : at) sum += node->threshold;
  return sum;
}

float walk_row(const PackedTrees& trees, const float* row) {
  thread_local std::vector<float> buffer;
  buffer.resize(trees.slots());
  float* slots = buffer.data();
  fill_slots(row, trees.feature_count, slots);
  float sum = trees.base;
  for (size_t group = 0; group < trees.group_depths.size(); ++group) {
    sum = add_group(trees, group, slots, sum);
  }
  return sum;
}

void walk_block(const PackedTrees& trees, const float* rows, size_t count, float* slots,
                float* sums) {
  const size_t width = trees.slots();
  for (size_t row = 0; row < count; ++row) {
    fill_slots(rows + row * trees.feature_count, trees.feature_count, slots + row * width);
  }
  for (size_t group = 0; group < trees.group_depths.size(); ++group) {
    for (size_t row = 0; row < count; ++row) {
      sums[row] = add_group(trees, group, slots + row * width, sums[row]);
    }
  }
}

/// The outputs of the subtree at heap position `kAt`, for two vectors of rows.
template <int kLevels, size_t kAt>
HWY_INLINE void select(const HeapNode* heap, const float* columns, Vector& first, Vector& second) {
  const Floats tag;
  const Vector threshold = hn::Set(tag, heap[kAt].threshold);
  if constexpr (kLevels == 0) {
    first = second = threshold;
  } else {
    Vector right_first;
    Vector right_second;
    select<kLevels - 1, 2 * kAt>(heap, columns, first, second);
    select<kLevels - 1, 2 * kAt + 1>(heap, columns, right_first, right_second);
    const float* x = columns + heap[kAt].slot * kBlockRows;
    first = hn::IfThenElse(hn::Lt(threshold, hn::Load(tag, x)), right_first, first);
    second =
        hn::IfThenElse(hn::Lt(threshold, hn::Load(tag, x + hn::Lanes(tag))), right_second, second);
  }
}

template <int kDepth>
void add_heaps(const PackedTrees& trees, const float* columns, size_t count, float* sums) {
  if constexpr (kDepth > 1) {
    if (trees.heap_depth < kDepth) return add_heaps<kDepth - 1>(trees, columns, count, sums);
  }
  const Floats tag;
  const size_t lanes = hn::Lanes(tag);
  for (size_t heap = 0; heap < trees.heaps.size(); heap += size_t{2} << kDepth) {
    for (size_t row = 0; row < count; row += 2 * lanes) {
      Vector first;
      Vector second;
      select<kDepth, 1>(&trees.heaps[heap], columns + row, first, second);
      hn::Store(hn::Add(hn::Load(tag, sums + row), first), tag, sums + row);
      hn::Store(hn::Add(hn::Load(tag, sums + row + lanes), second), tag, sums + row + lanes);
    }
  }
}

/// Lanes beyond `count` hold whatever was there before, and their sums mean nothing.
void select_block(const PackedTrees& trees, const float* rows, size_t count, float* columns,
                  float* sums) {
  const size_t features = trees.feature_count;
  for (size_t row = 0; row < count; ++row) {
    for (size_t i = 0; i < features; ++i) columns[i * kBlockRows + row] = rows[row * features + i];
  }
  fill_slots(columns, features * kBlockRows, columns);
  add_heaps<PackedTrees::kMaxHeapDepth>(trees, columns, count, sums);
}

void score_rows(const PackedTrees& trees, const Matrix& rows, float* out) {
  // Fewer rows would leave most lanes idle.
  const auto selects = [&](size_t count) {
    return trees.heap_depth > 0 && count >= kBlockRows / 4;
  };
  const size_t block_size =
      trees.slots() * (selects(rows.rows()) ? kBlockRows : std::min(kBlockRows, rows.rows()));
  const auto block = hwy::AllocateAligned<float>(block_size);
  std::fill_n(block.get(), block_size, 0.0F);
  for (size_t first = 0; first < rows.rows(); first += kBlockRows) {
    const size_t count = std::min(kBlockRows, rows.rows() - first);
    HWY_ALIGN_MAX std::array<float, kBlockRows> sums;
    sums.fill(trees.base);
    (selects(count) ? select_block : walk_block)(trees, rows.row(first).data(), count, block.get(),
                                                 sums.data());
    std::copy_n(sums.begin(), count, out + first);
  }
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(walk_row);
HWY_EXPORT(score_rows);

float PackedTrees::score(std::span<const float> row) const {
  return HWY_DYNAMIC_DISPATCH(walk_row)(*this, row.data());
}

void PackedTrees::score(const Matrix& rows, std::span<float> out) const {
  if (rows.rows() > 0) HWY_DYNAMIC_DISPATCH(score_rows)(*this, rows, out.data());
}

}  // namespace telltale
#endif
