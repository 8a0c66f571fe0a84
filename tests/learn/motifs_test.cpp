#include "features/motifs.h"

#include <gmock/gmock.h>

#include <functional>

#include "base/random.h"
#include "explain/finding.h"
#include "learn/motif_screen.h"
#include "learn/train.h"
#include "recording/trace_builder.h"

namespace telltale {
namespace {

constexpr size_t kRegisters = 8;
constexpr size_t kCycles = 300;
constexpr size_t kPlantedCycles = 12;

/// The planted value at each step, given a random number that is drawn for each run.
using Plant = std::function<uint64_t(uint64_t step, uint64_t drawn)>;

/// A simulated trace, whose registers hold noise, small numbers and pointers, and seldom rest.
Recording run_of(uint64_t seed, const Plant& plant, size_t planted_in, size_t cycles = kCycles,
                 uint64_t pages = 0) {
  Random random(seed);
  TraceBuilder builder;
  for (size_t i = 0; i < kRegisters; ++i) builder.add_signal("x" + std::to_string(i), 64);
  const uint64_t base = 4096 * ((1 << 20) + pages + random.below(1 << 20));
  const uint64_t drawn = random.bits() >> 8;
  const size_t start = random.below(cycles - kPlantedCycles);
  for (size_t cycle = 0; cycle < cycles; ++cycle) {
    for (size_t i = 0; i < kRegisters; ++i) {
      const std::array usual{random.bits(), uint64_t{random.below(64)},
                             base + 8 * random.below(99)};
      const bool is_planted = plant && i == planted_in && cycle - start < kPlantedCycles;
      builder.set(i, is_planted ? plant(cycle - start, drawn) : usual[random.below(3)]);
    }
    builder.end_cycle(static_cast<double>(cycle));
  }
  Recording run = std::move(builder).finish("run" + std::to_string(seed));
  run.set_tag("label", plant ? "malicious" : "benign");
  return run;
}

TEST(Motifs, CarryASequenceOverToARegisterThatNeverHeldIt) {
  const std::map<std::string, Plant> plants{
      {"magic", [](uint64_t step, uint64_t) { return Random(step).bits(); }},
      {"any stride",
       [](uint64_t step, uint64_t drawn) { return drawn + step * (drawn % 999'999); }},
      {"toggling", [](uint64_t step, uint64_t drawn) { return step % 2 == 0 ? drawn : ~drawn; }},
      {"a held constant", [](uint64_t, uint64_t) { return 0xdeadbeef; }}};
  for (const auto& [name, plant] : plants) {
    SCOPED_TRACE(name);
    std::vector<Recording> runs;
    runs.reserve(30);
    for (size_t i = 0; i < 30; ++i) runs.push_back(run_of(i, i % 2 == 1 ? plant : Plant(), i % 5));
    const Model model =
        train(make_dataset(runs, "", {}), {.kind = "tree", .window_steps = 0}).model;
    Judge judge(model);
    const Recording unseen = run_of(100, plant, 7);
    const Finding finding = explain(model, unseen, judge(unseen), 1);
    ASSERT_EQ(finding.verdict, Verdict::kMalicious);
    EXPECT_EQ(finding.why.value_or(Why()).reasons.at(0).feature, "x7");
    EXPECT_EQ(judge(run_of(100, {}, 0)).verdict, Verdict::kBenign);
  }
}

TEST(Motifs, NoneTellsWhereRunsDifferOnlyInTheirLengthAndBases) {
  std::vector<Recording> runs;
  for (size_t i = 0; i < 40; ++i) {
    const size_t malicious = i % 2;
    runs.push_back(run_of(i, {}, 0, kCycles << (2 * malicious), malicious << 24));
    runs.back().set_tag("label", malicious == 1 ? "malicious" : "benign");
  }
  const Dataset dataset = make_dataset(runs, "", {});
  Survey found = survey(dataset);
  screen_motifs(training_folds(dataset, 1), found);
  for (const ChannelSurvey& signal : found.channels)
    EXPECT_THAT(signal.motifs, ::testing::IsEmpty());
}

TEST(Motifs, StayTheSameWhenMemoryMovesByPages) {
  const auto motifs_in = [](const Recording& run) {
    SignalViewer viewer(run);
    const SignalViews& views = viewer.view(*run.signal(0));
    std::vector<uint64_t> found;
    for (size_t shape = 0; shape < motif_shapes(); ++shape)
      list_motifs(shape, views.changes, found);
    return found;
  };
  EXPECT_EQ(motifs_in(run_of(1, {}, 0)), motifs_in(run_of(1, {}, 0, kCycles, 123'457)));
  EXPECT_NE(motifs_in(run_of(1, {}, 0)), motifs_in(run_of(2, {}, 0)));
}

}  // namespace
}  // namespace telltale
