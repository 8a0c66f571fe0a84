#include "learn/networks/fit_lstm.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "learn/networks/emphasis.h"
#include "learn/networks/lstm_trainer.h"
#include "learn/standardiser.h"

namespace telltale {
namespace {

using Examples = std::span<const SequenceExample>;

constexpr size_t kFirstSurvey = 60;
constexpr size_t kUpdatesPerSurvey = 100;
/// Below this the penalties have the say, and the later of two networks has the sharper timeline.
constexpr double kGoodEnoughLoss = 0.02;

std::array<size_t, 2> class_sizes(Examples examples) {
  const size_t malicious = std::ranges::count(examples, true, &SequenceExample::malicious);
  return {examples.size() - malicious, malicious};
}

size_t total_steps(Examples examples) {
  size_t steps = 0;
  for (const SequenceExample& example : examples) steps += example.sequence.steps();
  return steps;
}

void check(Examples examples, const LstmSettings& settings) {
  if (examples.empty()) throw Error("there are no sequences to learn from");
  for (const SequenceExample& example : examples) {
    if (example.sequence.steps() == 0) throw Error("a sequence to learn from has no steps");
    if (example.sequence.features() != examples[0].sequence.features()) {
      throw Error("the sequences to learn from differ in their features");
    }
  }
  if (settings.hidden == 0 || settings.hidden > Lstm::kMaxHidden ||
      settings.hidden % lstm::kLanes != 0) {
    throw Error("an LSTM cannot have " + std::to_string(settings.hidden) + " hidden units",
                "choose a multiple of 16, up to " + std::to_string(Lstm::kMaxHidden));
  }
  if (settings.batch == 0) throw Error("a batch must hold at least one sequence");
}

/// The more data there is, the less the weights need to be held back.
LstmSettings tempered(LstmSettings settings, size_t steps) {
  constexpr double kFewSteps = 5'000;
  const double share = std::clamp(std::sqrt(kFewSteps / steps), 0.2, 1.0);
  settings.weight_decay *= share;
  settings.smoothness *= share;
  return settings;
}

/// From all rows, or from a random sample where they are very many.
Standardiser standardiser_of(Examples examples, Random& random) {
  constexpr double kEnoughRows = 50'000;
  const double chance = kEnoughRows / total_steps(examples);
  Matrix rows(examples[0].sequence.features());
  for (const SequenceExample& example : examples) {
    for (size_t step = 0; step < example.sequence.steps(); ++step) {
      if (random.uniform() < chance) rows.append(example.sequence.row(step));
    }
  }
  return fit_standardiser(rows);
}

struct Split {
  std::vector<SequenceExample> training;
  std::vector<SequenceExample> held_out;  ///< Empty if a class has too few groups to spare one.
};

Split hold_out(Examples examples, Random& random) {
  constexpr size_t kFifth = 5;
  constexpr size_t kEnoughOfAClass = 1'000;
  std::vector<std::vector<SequenceExample>> groups;
  std::map<uint64_t, size_t> places;
  for (const SequenceExample& example : examples) {
    const size_t place = example.group
                             ? places.try_emplace(*example.group, groups.size()).first->second
                             : groups.size();
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(example);
  }
  random.shuffle(groups);

  const auto all = class_sizes(examples);
  std::array<size_t, 2> held{};
  Split split;
  for (const auto& group : groups) {
    const auto sizes = class_sizes(group);
    bool is_wanted = false;
    bool is_too_large = false;
    for (const int side : {0, 1}) {
      is_wanted |= sizes[side] > 0 && held[side] < std::min(all[side] / kFifth, kEnoughOfAClass);
      is_too_large |= 2 * (held[side] + sizes[side]) > all[side];
    }
    const bool is_held = is_wanted && !is_too_large;
    for (const int side : {0, 1}) held[side] += is_held ? sizes[side] : 0;
    std::ranges::copy(group, std::back_inserter(is_held ? split.held_out : split.training));
  }
  if (held[0] == 0 || held[1] == 0) return {{examples.begin(), examples.end()}, {}};
  return split;
}

double balanced_loss(const Lstm& form, Examples examples) {
  std::vector<float> margins(examples.size());
  parallel_for(examples.size(), [&](size_t i) { margins[i] = form.margin(examples[i].sequence); });
  const auto sizes = class_sizes(examples);
  double loss = 0;
  for (size_t i = 0; i < examples.size(); ++i) {
    loss += cross_entropy(margins[i], examples[i].malicious) / 2 / sizes[examples[i].malicious];
  }
  return loss;
}

struct Checkpoint {
  Lstm form;
  size_t updates = 0;
  double loss = HUGE_VAL;
};

/// Trains until the held-out loss has stopped falling, and returns the best that it saw.
Checkpoint train_until_stale(const Split& split, const Lstm& start, std::span<const float> emphasis,
                             const LstmSettings& settings) {
  constexpr double kNoticeableGain = 0.005;

  const size_t max_updates = settings.max_updates / (settings.is_trial ? 4 : 1);
  const size_t least_patience = settings.is_trial ? 50 : 150;

  LstmTrainer trainer(split.training, start, emphasis, settings);
  // Checks take at most about a quarter of the time.
  const auto round = static_cast<size_t>(
      std::clamp(total_steps(split.held_out) / trainer.steps_per_update(), 10.0, 50.0));
  Checkpoint best{start};
  double loss_at_gain = HUGE_VAL;
  size_t gained_at = 0;
  for (size_t updates = 1; updates <= max_updates; ++updates) {
    trainer.update();
    if (updates % kUpdatesPerSurvey == kFirstSurvey) trainer.survey();
    if (updates % round != 0 && updates != max_updates) continue;
    Lstm form = trainer.averaged();
    const double loss = balanced_loss(form, split.held_out);
    if (loss < std::max(best.loss, kGoodEnoughLoss)) best = {std::move(form), updates, loss};
    if (loss < loss_at_gain - kNoticeableGain) {
      loss_at_gain = loss;
      gained_at = updates;
    }
    const bool is_solved = loss < kGoodEnoughLoss && updates >= least_patience;
    if (is_solved || updates - gained_at >= std::max(least_patience, gained_at / 3)) break;
  }
  return best;
}

Lstm train_for(size_t updates, size_t first_survey, Examples examples, const Lstm& start,
               std::span<const float> emphasis, const LstmSettings& settings) {
  LstmTrainer trainer(examples, start, emphasis, settings);
  for (size_t done = 0; done < updates; ++done) {
    if (done % kUpdatesPerSurvey == first_survey) trainer.survey();
    trainer.update();
  }
  return trainer.averaged();
}

}  // namespace

Lstm refine_lstm(const Lstm& start, Examples examples, size_t updates, const LstmSettings& asked) {
  LstmSettings gentle = tempered(asked, total_steps(examples));
  gentle.learning_rate /= 2;
  return train_for(updates, 0, examples, start, std::vector<float>(start.feature_count(), 1),
                   gentle);
}

Lstm fit_lstm(Examples examples, const LstmSettings& asked) {
  constexpr size_t kUnguidedUpdates = 200;
  constexpr float kConstantMargin = 4;
  check(examples, asked);
  const LstmSettings settings = tempered(asked, total_steps(examples));
  Random random(settings.seed);
  Standardiser standard = standardiser_of(examples, random);
  if (const auto sizes = class_sizes(examples); sizes[0] == 0 || sizes[1] == 0) {
    lstm::Weights constant(standard.scales.size(), settings.hidden);
    constant.bias() = sizes[0] == 0 ? kConstantMargin : -kConstantMargin;
    return {std::move(standard), settings.hidden, constant.values};
  }

  const Split split = hold_out(examples, random);
  const std::vector<float> emphasis = feature_emphasis(split.training, standard);
  const Lstm start = random_lstm(std::move(standard), emphasis, settings);
  if (split.held_out.empty()) {
    return train_for(std::min(kUnguidedUpdates, settings.max_updates), kFirstSurvey, examples,
                     start, emphasis, settings);
  }
  const Checkpoint best = train_until_stale(split, start, emphasis, settings);
  if (settings.is_trial) return best.form;
  LstmSettings gentle = settings;
  gentle.learning_rate /= 2;
  const Lstm last = train_for(best.updates / 3, 0, examples, best.form, emphasis, gentle);
  // It has now seen the held-out examples, so to do worse on them is to have stumbled.
  return balanced_loss(last, split.held_out) <= std::max(best.loss, kGoodEnoughLoss) ? last
                                                                                     : best.form;
}

}  // namespace telltale
