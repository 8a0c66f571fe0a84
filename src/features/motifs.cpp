#include "features/motifs.h"

#include <algorithm>
#include <array>

namespace telltale {
namespace {

/// What a shape asks of each change.
enum class Trait : uint8_t {
  kValue,
  kStep,
  kLoop,    ///< The length of the loop that it closes.
  kStride,  ///< That its step is the same as the last, whatever that was.
  kJump,    ///< That its step is far.
  kAny,
};

struct Shape {
  Trait trait;
  uint8_t changes;
  bool alike = false;                 ///< All have the same trait.
  uint8_t longest_pause = UINT8_MAX;  ///< In cycles, from one to the next.
  uint8_t shortest_stay = 1;
};

using enum Trait;

// Lengths grow by a factor of about two, so one of them lies between what benign code does and
// what a longer burst does.
// clang-format off
constexpr std::array<Shape, 30> kShapes{{
    {kValue, 1}, {kValue, 2}, {kValue, 4},
    {kValue, 1, false, UINT8_MAX, 4}, {kValue, 1, false, UINT8_MAX, 12},
    {kStep, 1}, {kStep, 2}, {kStep, 4},
    {kStep, 3, true}, {kStep, 8, true}, {kStep, 4, true, 1}, {kStep, 10, true, 1},
    {kLoop, 4, true, 1}, {kLoop, 10, true, 1}, {kLoop, 24, true, 1},
    {kLoop, 5, true, 4}, {kLoop, 12, true, 4}, {kLoop, 12, true},
    {kStride, 4, true, 1}, {kStride, 10, true, 1}, {kStride, 24, true, 1},
    {kStride, 10, true, 4}, {kStride, 10, true},
    {kJump, 6, true, 1}, {kJump, 12, true, 1}, {kJump, 24, true, 1},
    {kAny, 6, true, 1}, {kAny, 12, true, 1}, {kAny, 24, true, 1}, {kAny, 24, true, 4},
}};
// clang-format on

constexpr int32_t kLacking = INT32_MIN;

int32_t trait_of(Trait trait, const SignalChange& change, int32_t step_before) {
  const auto only_if = [](bool holds, int32_t value = 0) { return holds ? value : kLacking; };
  if (trait == kValue) return only_if(change.value != SignalChange::kCounting, change.value);
  if (change.step == 0) return kLacking;
  const bool is_far = change.step >= kFarStep;
  switch (trait) {
    case kStep:
      return change.step;
    case kLoop:
      return only_if(change.loop > 0, change.loop);
    case kStride:
      return only_if(change.step == (is_far ? SignalChange::kFarStride : step_before));
    case kJump:
      return only_if(is_far);
    default:
      return 0;
  }
}

uint64_t mix(uint64_t hash, int32_t trait) {
  hash = (hash + static_cast<uint32_t>(trait) + 1) * 0x9e3779b97f4a7c15;
  return (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
}

/// Hands `visit` each motif of that shape, and the changes that make it up.
template <typename Visit>
void each_motif(size_t index, std::span<const SignalChange> changes, Visit visit) {
  const Shape shape = kShapes[index];
  std::array<int32_t, 4> recent{};  // No shape whose changes differ is longer.
  SignalChange before{};
  size_t streak = 0;
  for (size_t i = 0; i < changes.size(); before = changes[i++]) {
    const int32_t trait = trait_of(shape.trait, changes[i], before.step);
    if (trait == kLacking || changes[i].stay < shape.shortest_stay) {
      streak = 0;
      continue;
    }
    const bool follows = changes[i].step != 0 && before.stay <= shape.longest_pause &&
                         (!shape.alike || trait == recent[(i - 1) % recent.size()]);
    streak = follows ? streak + 1 : 1;
    recent[i % recent.size()] = trait;
    if (streak < shape.changes) continue;
    uint64_t hash = 0;
    for (size_t back = 0; back < (shape.alike ? 1U : shape.changes); ++back) {
      hash = mix(hash, recent[(i - back) % recent.size()]);
    }
    visit(uint64_t{index} << kMotifHashBits | hash >> (64 - kMotifHashBits),
          changes.subspan(i + 1 - shape.changes, shape.changes));
  }
}

}  // namespace

size_t motif_shapes() { return kShapes.size(); }

double motif_detail(uint64_t motif) {
  constexpr std::array kOfOneChange{4.0, 2.0, 1.5, 1.5, 1.0, 1.0};  // In the order of `Trait`.
  const Shape& shape = kShapes[motif >> kMotifHashBits];
  // Any loop repeats itself in time, but few do so on every cycle.
  const double pace = shape.longest_pause == 1 ? 1.5 : shape.alike ? 0.6 : 1;
  return pace * shape.changes * kOfOneChange[static_cast<size_t>(shape.trait)] +
         shape.shortest_stay / 2.0;
}

void list_motifs(size_t shape, std::span<const SignalChange> changes,
                 std::vector<uint64_t>& found) {
  each_motif(shape, changes, [&](uint64_t motif, auto) { found.push_back(motif); });
}

std::vector<double> motif_view(const SignalViews& views, std::span<const uint64_t> motifs) {
  std::vector<double> marks(views.step.size());
  const auto shape_of = [](uint64_t motif) { return motif >> kMotifHashBits; };
  for (size_t shape = 0; shape < kShapes.size(); ++shape) {
    const auto wanted = std::ranges::equal_range(motifs, shape, {}, shape_of);
    if (wanted.empty()) continue;
    each_motif(shape, views.changes, [&](uint64_t motif, std::span<const SignalChange> parts) {
      if (!std::ranges::binary_search(wanted, motif)) return;
      for (const SignalChange& part : parts) {
        const int64_t end =
            std::min<int64_t>(part.row + kShapes[shape].shortest_stay, marks.size());
        for (int64_t row = std::max(0, part.row); row < end; ++row) marks[row] = 1;
      }
    });
  }
  for (size_t row = 0; row < marks.size(); ++row) {
    if (is_missing(views.step[row])) marks[row] = kMissing;
  }
  return marks;
}

}  // namespace telltale
