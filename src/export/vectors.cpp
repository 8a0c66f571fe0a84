#include "export/vectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "integer/samples.h"

namespace telltale::exporting {
namespace {

using integer::kNotCounted;
using Sample = std::vector<int64_t>;

/// In terms of the integer program. A search for thresholds stops when it has spent this.
constexpr double kMostSearchWork = 3e8;

class Maker {
 public:
  explicit Maker(const Job& job) : job_(job), program_(job.program()), machine_(program_) {}

  void add_real(size_t most) {
    for (const Frame& frame : job_.real) {
      const size_t steps = std::min(frame.steps, most - vectors.size());
      for (size_t step = 0; step < steps; ++step)
        add(integer::sample_at(job_.model.words, frame, step), step + 1 == steps);
    }
    real = vectors.size();
  }

  /// Moves one value of a sample to where the answer changes, by halving.
  void add_thresholds(size_t most) {
    for (double work = 0; vectors.size() + 2 <= most && work < kMostSearchWork;) {
      Sample sample = usual();
      const size_t input = random_.below(sample.size());
      const auto answer = [&](int64_t value) {
        sample[input] = value;
        work += program_.work() + 1'000;
        return machine_.step(sample, true);
      };
      int64_t from = usual()[input];
      int64_t to = any_size(input);
      const integer::Result first = answer(from);
      const integer::Result second = answer(to);
      if (from == kNotCounted || first == second) continue;
      const bool flips = first.verdict != second.verdict;
      while (std::abs(to - from) > 1) {
        const integer::Result middle = answer(std::midpoint(from, to));
        ((flips ? middle.verdict == first.verdict : middle == first) ? from : to) = sample[input];
      }
      for (const int64_t value : {from, to}) {
        sample[input] = value;
        add(sample, true);
      }
    }
  }

  /// Runs in which one input, or all of them, are odd: at times, or throughout.
  void add_odd_runs(size_t most) {
    const size_t window = job_.model.plan.windowing.steps;
    while (vectors.size() < most) {
      const size_t steps =
          std::min(most - vectors.size(), window == 0 ? 1 : 1 + random_.below(4 * window + 12));
      const size_t inputs = program_.inputs.size();
      const size_t target = random_.below(2) == 0 ? random_.below(inputs) : inputs;
      const double chance = window == 0 ? 1 : std::min(1.0, 1.5 * random_.uniform());
      const size_t oddity = random_.below(kOddities + 2);
      for (size_t step = 0; step < steps; ++step) {
        Sample sample = usual();
        for (size_t i = 0; i < inputs; ++i) {
          if ((target == i || target == inputs) && random_.uniform() < chance)
            sample[i] = odd(oddity < kOddities ? oddity : random_.below(kOddities), i);
        }
        add(std::move(sample), step + 1 == steps);
      }
    }
  }

  void add(Sample sample, bool is_last) {
    const integer::Result expected = machine_.step(sample, is_last);
    vectors.push_back({std::move(sample), is_last, expected});
  }

  Sample usual() {
    if (real > 0) return vectors[random_.below(real)].values;
    Sample sample(program_.inputs.size());
    for (size_t i = 0; i < sample.size(); ++i) sample[i] = sized(i, 10);
    return sample;
  }

  std::vector<Vector> vectors;
  size_t real = 0;

 private:
  static constexpr size_t kOddities = 9;

  /// Spread evenly over the top `octaves` of what training saw, and a little beyond.
  int64_t sized(size_t input, double octaves) {
    const integer::Range& range = program_.inputs[input];
    const double size =
        static_cast<double>(range.high) / std::exp2(3 + octaves * random_.uniform());
    return std::llround(range.is_signed() && random_.below(4) == 0 ? -size : size);
  }
  int64_t any_size(size_t input) { return sized(input, random_.below(2) == 0 ? 8 : 40); }

  int64_t odd(size_t oddity, size_t input) {
    const auto [low, high] = program_.inputs[input];
    const std::array<int64_t, kOddities> values{
        0, 1, kNotCounted, high, high + 1, INT64_MAX, low - 1, any_size(input), any_size(input)};
    return values[oddity];
  }

  const Job& job_;
  const integer::Program& program_;
  integer::Machine machine_;
  Random random_{0};
};

}  // namespace

void add_vectors(const Job& job, Bundle& bundle) {
  const size_t count = job.options.vectors;
  Maker maker(job);
  maker.add_real(count * 2 / 3);
  maker.add_thresholds(maker.real + (count - maker.real) / 3);
  maker.add_odd_runs(count);
  bundle.vectors = count;
  bundle.real_vectors = maker.real;
  bundle.played = std::move(maker.vectors);
  bundle.files.push_back(vectors_file(job.options.name, bundle.played));
}

std::vector<Vector> usual_vectors(const Job& job, size_t count) {
  Maker maker(job);
  maker.add_real(count);
  while (maker.vectors.size() < count) maker.add(maker.usual(), true);
  return std::move(maker.vectors);
}

File vectors_file(const std::string& unit, const std::vector<Vector>& vectors) {
  constexpr int kNoAnswer = 0xf;
  std::string text;
  const auto out = std::back_inserter(text);
  for (const auto& [values, is_last, expected] : vectors) {
    fmt::format_to(out, "{:d}", is_last);
    for (const int64_t value : values) fmt::format_to(out, " {:x}", static_cast<uint64_t>(value));
    const integer::Result result = expected.value_or(integer::Result());
    fmt::format_to(out, " {:x} {:x} {:d}\n",
                   expected ? static_cast<int>(result.verdict) : kNoAnswer,
                   static_cast<uint64_t>(result.log_odds), result.alarm);
  }
  return {unit + "_vectors.txt", std::move(text)};
}

}  // namespace telltale::exporting
