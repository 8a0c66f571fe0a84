#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "base/random.h"
#include "learn/train.h"
#include "models/judge.h"

namespace telltale {
namespace {

/// A second of samples, so many of each event. Each stands for about `period` events.
Recording sampled_run(const std::vector<size_t>& samples, double period, Random& random) {
  Columns columns;
  for (uint32_t event = 0; event < samples.size(); ++event) {
    if (samples[event] == 0) continue;
    const auto channel = static_cast<uint32_t>(columns.channels.size());
    columns.channels.push_back({fmt::format("e{}", event), "", ChannelKind::kSampled});
    for (size_t i = 0; i < samples[event]; ++i)
      columns.log.samples.push_back({random.uniform(), period * (1 + random.uniform()), channel});
  }
  std::ranges::sort(columns.log.samples, {}, &Sample::time_s);
  return {"run", std::move(columns)};
}

Model trained_on_samples(const std::function<Recording(bool malicious)>& make) {
  Dataset dataset{.behaviours = {"malicious"}};
  for (int i = 0; i < 60; ++i) dataset.runs.push_back({make(i % 2 == 1), Label(i % 2)});
  return train(dataset, {.window_steps = 0}).model;
}

TEST(Training, DoesNotComeToNeedAnEventThatIsHardlySampledAndTellsNothing) {
  Random random(1);
  const Model model = trained_on_samples([&](bool malicious) {
    return sampled_run({40, 40, 1 + random.below(20)}, malicious ? 2000 : 1000, random);
  });
  EXPECT_EQ(Judge(model)(sampled_run({40, 40, 0}, 1000, random)).verdict, Verdict::kBenign);
  EXPECT_EQ(Judge(model)(sampled_run({40, 40, 0}, 2000, random)).verdict, Verdict::kMalicious);
  EXPECT_EQ(Judge(model)(sampled_run({0, 0, 20}, 1000, random)).verdict, Verdict::kUnknown);
}

TEST(Training, KeepsARareEventWhoseRarityIsTheSign) {
  Random random(1);
  const Model model = trained_on_samples([&](bool malicious) {
    return sampled_run({40, 40, (malicious ? 20 : 1) + random.below(4)}, 1000, random);
  });
  EXPECT_EQ(Judge(model)(sampled_run({40, 40, 2}, 1000, random)).verdict, Verdict::kBenign);
  EXPECT_EQ(Judge(model)(sampled_run({40, 40, 22}, 1000, random)).verdict, Verdict::kMalicious);
}

TEST(Training, OfRulesOnManyRunsFindsTheOneRatioThatTellsAmongFewFeatures) {
  constexpr size_t kRuns = 20'000;
  Random random(1);
  const auto columns = std::make_shared<Columns>();
  for (int event = 0; event < 12; ++event) columns->channels.push_back({fmt::format("e{}", event)});
  Dataset dataset{.behaviours = {"malicious"}};
  for (size_t run = 0; run < kRuns; ++run) {
    const double length = std::exp(10 + 5 * random.uniform());
    for (Channel& channel : columns->channels)
      channel.values.push_back(std::round(length * (1 + random.uniform())));
    const bool malicious = columns->channels[3].values[run] > columns->channels[8].values[run];
    dataset.runs.push_back({{"run", columns, run, 1}, Label(malicious)});
  }

  const Groundwork ground = lay_groundwork(dataset, {.kind = "j48"}, false);
  EXPECT_EQ(ground.finalists[0].candidate.plan.graph.outputs().size(), 16U);
  EXPECT_GT(train(ground, {.kind = "j48"}).model.provenance.validation_accuracy, 0.99);
}

}  // namespace
}  // namespace telltale
