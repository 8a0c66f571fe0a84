#include "learn/monitor/mixer.h"

#include <gtest/gtest.h>

#include "learn/monitor/planning.h"

namespace telltale {
namespace {

/// One run of two states, each with a line on both sides of a flat floor.
Corpus two_lines(const Bands& bands) {
  Corpus corpus{{Take{}}, {"p"}, {{"low", "high"}}};
  for (int i = 0; i < 100; ++i) {
    SignalFrame frame{.values = std::vector<float>(2 * bands.count(), 1)};
    const size_t band = i < 50 ? 150 : 260;
    frame.values[bands.lower(band)] = frame.values[bands.upper(band)] = 400;
    corpus.takes[0].frames.push_back(frame);
    corpus.takes[0].states.push_back(i / 50);
  }
  return corpus;
}

TEST(Mixer, UsesAllFourStrategiesAndLabelsWhatItMixes) {
  const FramePlan plan = with_window({.sample_rate_hz = 1000, .is_complex = true}, 1024, 4);
  const Bands bands(plan);
  const Corpus corpus = two_lines(bands);
  const Background background(corpus, plan);
  const Signatures signatures(corpus, plan, background);
  ASSERT_EQ(signatures.of_program[0][1].strongest, 260);

  Mixer mixer(signatures, background, plan, 0, false, Random(1));
  int strategies[2][2] = {};
  for (int i = 0; i < 500; ++i) {
    const Mixer::Example& example = mixer.draw();
    if (!example.is_benign) continue;
    for (const auto& [state, band] : {std::pair(0, 150), {1, 260}}) {
      float power = 0;
      for (int near = band - 2; near <= band + 2; ++near)
        power += example.powers[bands.lower(near)] + example.powers[bands.upper(near)];
      EXPECT_TRUE(example.targets[state] > 0 ? power > 14 : power < 25) << power;
    }
    const bool has_noise = example.powers[bands.upper(50)] != 1;
    ++strategies[has_noise][example.targets[0] + example.targets[1] > 1];
  }
  for (const auto& by_noise : strategies) EXPECT_GT(std::min(by_noise[0], by_noise[1]), 3);
}

}  // namespace
}  // namespace telltale
