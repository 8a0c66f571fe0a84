#include "learn/monitor/fit_network.h"

#include <algorithm>
#include <atomic>

#include "base/parallel.h"
#include "base/statistics.h"
#include "learn/monitor/gradient.h"
#include "learn/monitor/mixer.h"
#include "learn/monitor/wiring.h"
#include "models/monitor/inference.h"

namespace telltale {
namespace {

constexpr size_t kBatch = 50;
constexpr size_t kBatchesInEpoch = 50;
constexpr size_t kEpochsToWait = 3;

struct Lesson {
  const Signatures& signatures;
  const Background& background;
  const FramePlan& plan;
  size_t program;
  uint64_t seed;

  /// Shows the same held-out examples, with the network's scores, at every call.
  template <typename Look>
  void validate(const cnn::Network& network, size_t count, Look look) const {
    Mixer mixer(signatures, background, plan, program, true, Random(seed, program));
    cnn::Inference inference(network);
    for (size_t i = 0; i < count; ++i) {
      const Mixer::Example& example = mixer.draw();
      look(example, inference(example.powers));
    }
  }
};

struct Attempt {
  cnn::Network network;
  double loss = HUGE_VAL;
};

Attempt train_once(const Lesson& lesson, cnn::Design design, Random random) {
  constexpr size_t kHeldOutExamples = 800;
  const bool is_paper = design == cnn::Design::kPaper;
  const size_t most_epochs = is_paper ? 60 : 12;
  cnn::Network network(design, lesson.plan.value_count(),
                       lesson.signatures.of_program[lesson.program].size());
  Adam adam(wire(network, lesson.signatures, Bands(lesson.plan), lesson.program, random),
            2 * kBatch);
  cnn::Gradient gradient(network);
  Mixer mixer(lesson.signatures, lesson.background, lesson.plan, lesson.program, false,
              Random(random.bits()));
  Attempt best{network};
  for (size_t epoch = 0, waited = 0; epoch < most_epochs && waited < kEpochsToWait; ++epoch) {
    for (size_t batch = 0; batch < kBatchesInEpoch; ++batch) {
      gradient.start_batch();
      for (size_t i = 0; i < kBatch; ++i) {
        const Mixer::Example& example = mixer.draw();
        gradient.add(example.powers, example.targets, is_paper ? &random : nullptr);
      }
      adam.descend(gradient.sum(), {network.weights.data(), network.weight_count()});
    }
    double loss = 0;
    lesson.validate(network, kHeldOutExamples,
                    [&](const Mixer::Example& example, std::span<const float> scores) {
                      loss += cnn::logistic_loss(scores, example.targets);
                    });
    waited = loss < best.loss ? 0 : waited + 1;
    if (waited == 0) best = {network, loss};
  }
  return best;
}

void set_thresholds(const Lesson& lesson, MonitoredProgram& program) {
  constexpr size_t kExamples = 4000;
  std::vector<State>& states = program.graph.states;
  std::vector<std::vector<double>> running(states.size());
  std::vector<std::vector<double>> absent(states.size());
  lesson.validate(program.network, kExamples,
                  [&](const Mixer::Example& example, std::span<const float> scores) {
                    for (size_t i = 0; example.is_benign && i < scores.size(); ++i)
                      (example.targets[i] > 0 ? running : absent)[i].push_back(scores[i]);
                  });
  for (size_t i = 0; i < states.size(); ++i) {
    states[i].possible_above =
        static_cast<float>(std::fmax(-2.5, std::fmin(quantile(running[i], 0.01), -1)));
    states[i].sure_above = static_cast<float>(std::fmax(1, quantile(absent[i], 0.998) + 0.5));
  }
}

}  // namespace

void fit_networks(const Signatures& signatures, const Background& background,
                  const MonitorOptions& options, Monitor& monitor) {
  const auto design = options.network == "paper"       ? cnn::Design::kPaper
                      : signatures.have_both_sidebands ? cnn::Design::kCompact
                                                       : cnn::Design::kOneSided;
  const auto lesson = [&](size_t program) {
    return Lesson{signatures, background, monitor.plan, program, options.seed};
  };
  const size_t programs = monitor.programs.size();
  std::vector<Attempt> attempts(programs * options.restarts);
  std::atomic<size_t> done = 0;
  parallel_for(attempts.size(), [&](size_t i) {
    attempts[i] =
        train_once(lesson(i / options.restarts), design, Random(options.seed, programs + i));
    options.progress("training", ++done, attempts.size());
  });
  parallel_for(programs, [&](size_t program) {
    const auto own = std::span(attempts).subspan(program * options.restarts, options.restarts);
    monitor.programs[program].network =
        std::move(std::ranges::min_element(own, {}, &Attempt::loss)->network);
    set_thresholds(lesson(program), monitor.programs[program]);
  });
}

}  // namespace telltale
