#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/statistics.h"
#include "explain/finding.h"
#include "formats/read.h"
#include "learn/kinds.h"
#include "learn/learners/id3.h"
#include "learn/simulate.h"
#include "learn/train.h"
#include "models/model_document.h"
#include "models/model_file.h"
#include "report/model.h"
#include "support/files.h"
#include "support/vector_targets.h"

namespace telltale {
namespace {

/// Small whole numbers, so that values often equal thresholds.
Matrix random_rows(Random& random, size_t columns, size_t rows) {
  Matrix matrix(columns, rows);
  for (size_t row = 0; row < rows; ++row) {
    for (float& x : matrix.row(row)) x = random.below(10) == 0 ? NAN : random.below(8);
  }
  return matrix;
}

Tree random_tree(Random& random, size_t features, int depth) {
  Tree tree(1);
  std::vector<int> depths{0};
  for (size_t i = 0; i < tree.size(); ++i) {
    tree[i].value = static_cast<float>(random.uniform());
    if (depths[i] == depth || random.uniform() < (depths[i] < 6 ? 0.15 : 0.5)) continue;
    tree[i] = {static_cast<uint32_t>(tree.size()), static_cast<uint32_t>(random.below(features)),
               static_cast<float>(random.below(8)), random.below(2) == 0, tree[i].value};
    tree.resize(tree.size() + 2);
    depths.resize(tree.size(), depths[i] + 1);
  }
  return tree;
}

float plain_walk(const std::vector<Tree>& trees, std::span<const float> row, float sum) {
  for (const Tree& tree : trees) {
    size_t at = 0;
    while (tree[at].left != 0) {
      const float x = row[tree[at].feature];
      at = tree[at].left + (std::isnan(x) ? tree[at].missing_goes_right : x > tree[at].threshold);
    }
    sum += tree[at].value;
  }
  return sum;
}

RC_GTEST_PROP(Scoring, OfTreesEqualsAPlainWalkBitForBit, (uint64_t seed)) {
  Random random(seed);
  const size_t features = 1 + random.below(40);
  const int depth = static_cast<int>(random.below(2) == 0 ? random.below(7) : random.below(24));
  std::vector<Tree> trees(random.below(25));
  for (Tree& tree : trees) tree = random_tree(random, features, depth);
  const Form form(TreeEnsemble(trees, features, 0.25));
  const Matrix rows = random_rows(random, features, random.below(150));
  on_every_vector_target([&] {
    const std::vector<float> batch = form.margins(rows);
    for (size_t i = 0; i < rows.rows(); ++i) {
      const float expected = plain_walk(trees, rows.row(i), 0.25);
      RC_ASSERT(batch[i] == expected && form.margin(rows.row(i)) == expected);
    }
  });
}

RC_GTEST_PROP(Scoring, OfALinearFormEqualsAPlainSum, (uint64_t seed)) {
  Random random(seed);
  const Matrix row = random_rows(random, 1 + random.below(70), 1);
  std::vector<float> weights;
  double expected = 1;
  for (const float x : row.row(0)) {
    weights.push_back(static_cast<float>(random.uniform() - 0.5));
    if (!std::isnan(x)) expected += weights.back() * (x - 3);
  }
  const Linear form(weights, std::vector<float>(weights.size(), 3), 1);
  on_every_vector_target([&] { RC_ASSERT(std::abs(form.margin(row.row(0)) - expected) < 1e-4); });
}

RC_GTEST_PROP(SequentialTest, PeaksAtTheBestStretchOfWindows, ()) {
  const auto whole =
      *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(-4, 5)));
  const std::vector<double> log_odds(whole.begin(), whole.end());
  double best = -HUGE_VAL;
  for (auto first = log_odds.begin(); first != log_odds.end(); ++first) {
    for (auto last = first; last++ != log_odds.end();)
      best = std::max(best, std::accumulate(first, last, 0.0));
  }
  RC_ASSERT(find_episodes({}, log_odds)[0].peak == best);
  const double level = *rc::gen::inRange(1, 20);
  RC_ASSERT(find_episodes({.alarm_level = level}, log_odds)[0].alarm.has_value() ==
            (best >= level));
}

TEST(Id3, SplitsQuinlansWeatherTableOnHumidityAndLearnsItWhole) {
  // Sunny, rainy, humid, windy; whether to stay in. From "Induction of Decision Trees", table 1.
  const std::vector<std::array<float, 5>> days{
      {1, 0, 1, 0, 1}, {1, 0, 1, 1, 1}, {0, 0, 1, 0, 0}, {0, 1, 1, 0, 0}, {0, 1, 0, 0, 0},
      {0, 1, 0, 1, 1}, {0, 0, 0, 1, 0}, {1, 0, 1, 0, 1}, {1, 0, 0, 0, 0}, {0, 1, 0, 0, 0},
      {1, 0, 0, 1, 0}, {0, 0, 1, 1, 0}, {0, 0, 0, 0, 0}, {0, 1, 1, 1, 1}};
  Examples examples{Matrix(4)};
  for (const auto& day : days) examples.add(std::span(day).first(4), day[4] == 1);
  const TreeEnsemble tree = fit_id3(examples, 0);
  EXPECT_EQ(tree.trees()[0][0].feature, 2U);
  for (const auto& day : days) EXPECT_EQ(tree.margin(std::span(day).first(4)) > 0, day[4] == 1);
}

TEST(Id3, PrunesAwayMostOfWhatNoiseGrew) {
  Random random(1);
  Examples examples{Matrix(2)};
  for (int i = 0; i < 2000; ++i) {
    const std::array row{static_cast<float>(random.uniform()),
                         static_cast<float>(random.uniform())};
    examples.add(row, (row[0] > 0.5) != (random.below(10) == 0));
  }
  EXPECT_GT(fit_id3(examples, 0).trees()[0].size(), 300U);
  EXPECT_LT(fit_id3(examples, 1.5).trees()[0].size(), 15U);
}

class EveryKind : public ::testing::TestWithParam<size_t> {
 protected:
  static Model fit(uint64_t seed = 1) {
    const TrainOptions options{.kind = std::string(kinds()[GetParam()].name), .seed = seed};
    return train(simulate({.programs = 16, .rows = 24, .burst_begin = 4, .burst_end = 20}), options)
        .model;
  }
};

TEST_P(EveryKind, JudgesNewProgramsTheSameAfterSavingAndExplainsItsScore) {
  const Model trained = fit();
  const Model loaded = decode_model(encode_model(trained), "m");
  EXPECT_EQ(encode_model(loaded), encode_model(trained));
  EXPECT_EQ(model_text(loaded) + model_json(loaded), model_text(trained) + model_json(trained));
  for (const LabelledRun& run :
       simulate({.programs = 8, .rows = 24, .burst_begin = 4, .burst_end = 20, .seed = 2}).runs) {
    const Judgement judgement = Judge(loaded)(run.recording);
    EXPECT_EQ(judgement.verdict, run.has_malicious() ? Verdict::kMalicious : Verdict::kBenign);
    EXPECT_EQ(judgement.score, Judge(trained)(run.recording).score);

    const Why why = *explain(loaded, run.recording, judgement, 2).why;
    double sum = why.baseline + why.rest;
    for (const Reason& reason : why.reasons) sum += reason.contribution;
    EXPECT_NEAR(sum, judgement.log_odds[judgement.telling_window], 1e-3);
  }
}

TEST_P(EveryKind, GivesTheSameFileForTheSameSeedOnAnyNumberOfThreads) {
  set_thread_limit(1);
  const std::string alone = encode_model(fit());
  set_thread_limit(3);
  EXPECT_EQ(encode_model(fit()), alone);
  set_thread_limit(0);
}

TEST_P(EveryKind, WeighsARareClassAndCopesWithMissingValues) {
  Random random(1);
  Examples examples{Matrix(2)};
  for (int i = 0; i < 1000; ++i) {
    const bool malicious = i % 20 == 0;
    const float noise = i % 3 == 0 ? NAN : static_cast<float>(random.below(2));
    // A third of the rows at 1 are malicious, which is all of that class.
    examples.add(std::array{malicious || i % 10 == 1 ? 1.F : 0.F, noise}, malicious);
  }
  const Kind& kind = kinds()[GetParam()];
  const Form form = kind.fit(examples, {kind.settings[0]});
  EXPECT_GT(form.margin(std::array{1.F, NAN}), 0);
  EXPECT_LT(form.margin(std::array{0.F, NAN}), 0);
}

TEST_P(EveryKind, ScoresAndExplainsRowsWithGapsTheSameWithoutItsUnusedFeatures) {
  Random random(1);
  Examples examples{random_rows(random, 5, 200)};
  for (size_t i = 0; i < examples.rows.rows(); ++i) {
    const std::span<float> row = examples.rows.row(i);
    row[0] = 3;
    row[2] = NAN;
    examples.labels.push_back(row[1] + row[4] > 6);
  }
  const Kind& kind = kinds()[GetParam()];
  const Form form = kind.fit(examples, {kind.settings[0]});
  std::vector<bool> used(5);
  form.mark_used(used);
  EXPECT_FALSE(used[0] || used[2]);
  const Form narrow = form.keep(std::array{1U, 3U, 4U});
  const std::vector<float> margins = form.margins(examples.rows);
  for (size_t i = 0; i < margins.size(); ++i) {
    const std::span<const float> row = examples.rows.row(i);
    EXPECT_NEAR(narrow.margin(std::array{row[1], row[3], row[4]}), margins[i], 1e-3);
    std::vector<double> shares(5);
    const double baseline = form.attribute(row, shares);
    EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(), baseline), margins[i], 1e-3);
  }
}

TEST_P(EveryKind, FitsTwoRowsThatAreAlikeOrFarApart) {
  const Kind& kind = kinds()[GetParam()];
  for (const float x : {0.F, 1e30F}) {
    Examples examples{Matrix(1)};
    examples.add(std::array{-x}, false);
    examples.add(std::array{x}, true);
    EXPECT_TRUE(std::isfinite(kind.fit(examples, {kind.settings[0]}).margin(std::array{x})));
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, EveryKind, ::testing::Range<size_t>(0, kinds().size()),
                         [](const auto& test) {
                           std::string name(kinds()[test.param].name);
                           std::erase(name, '-');
                           return name;
                         });

TEST(ModelFile, IsRefusedIfCutOrChangedAnywhere) {
  const std::string bytes = encode_model(train(simulate({}), {.kind = "tree"}).model);
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 0x10;
    EXPECT_THROW(decode_model(changed, "m"), Error) << i;
    EXPECT_THROW(decode_model(bytes.substr(0, i), "m"), Error) << i;
  }
}

TEST(ModelFile, ThatIsDamagedUnderAGoodChecksumIsRefusedOrStillScoresAndPrints) {
  constexpr int kAttempts = 1000;
  const Dataset dataset = simulate({});
  for (const char* kind : {"tree", "jrip", "bayes-net", "naive-bayes", "mlp"}) {
    const std::string body = model_to_document(train(dataset, {.kind = kind}).model);
    Random random(1);
    int refused = 0;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      std::string changed = body;
      changed[random.below(body.size())] = static_cast<char>(random.bits());
      try {
        const Model model = model_from_document(changed);
        explain(model, dataset.runs[2].recording, Judge(model)(dataset.runs[2].recording), 5);
        model_text(model);
      } catch (const std::exception&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, kAttempts / 3) << kind;
  }
  EXPECT_THROW(model_from_document(std::string(1'000'000, '\x81')), Error);  // Nested arrays.
}

}  // namespace
}  // namespace telltale
